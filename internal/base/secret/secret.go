// Package secret knows secrets that no schema marks, and takes secrets out of what other programs have said.
package secret

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Hidden stands in a message for a secret.
const Hidden = "(sensitive)"

var (
	endings = strings.Fields("password passphrase token credentials client_secret client_key private_key secret_key access_key api_key encryption_key conn_str")
	// These hold credentials only in a provider block.
	inProvider = strings.Fields("args client_certificate env proxy_url")
)

// IsName reports whether the text under a name in snake case is a credential.
func IsName(name string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool {
		start, found := strings.CutSuffix(name, ending)
		return found && (start == "" || strings.HasSuffix(start, "_"))
	})
}

// IsField is IsName for a field of a block. The block's name is "provider" or a type, and then those of any nested blocks, after dots.
func IsField(block, name string) bool {
	outermost, _, _ := strings.Cut(block, ".")
	return IsName(name) || outermost == "provider" && slices.Contains(inProvider, name) || strings.Contains(outermost, "_secret") && name == "data"
}

// A secret with fewer bytes than shortest is part of too many words, and is masked only in quotes.
const shortest = 4

// Mask returns a replacer that hides secrets, each of their lines, and their quoted and base64 forms. It leaves the
// public texts as they are, such as a name that holds the word which a Secret has for its user.
func Mask(secrets []string, public ...string) *strings.Replacer {
	forms := map[string]string{}
	for _, secret := range secrets {
		texts := []string{secret, base64.StdEncoding.EncodeToString([]byte(secret))}
		if decoded, err := base64.StdEncoding.DecodeString(secret); err == nil {
			texts = append(texts, string(decoded))
		}
		for _, text := range texts {
			inGo := strconv.Quote(text)
			inJSON, _ := json.Marshal(text)
			if len(text) < shortest {
				forms[inGo] = Hidden
				continue
			}
			for _, form := range append(strings.Split(text, "\n"), text, inGo[1:len(inGo)-1], string(inJSON[1:len(inJSON)-1])) {
				if form = strings.TrimSpace(form); len(form) >= shortest {
					forms[form] = Hidden
				}
			}
		}
	}
	delete(forms, `""`)
	all := replacer(forms)
	for _, text := range public {
		if all.Replace(text) != text && forms[text] == "" {
			forms[text] = text
		}
	}
	return replacer(forms)
}

// replacer prefers the longer of two texts that start at one place.
func replacer(replacements map[string]string) *strings.Replacer {
	var pairs []string
	for _, text := range slices.SortedFunc(maps.Keys(replacements), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		pairs = append(pairs, text, replacements[text])
	}
	return strings.NewReplacer(pairs...)
}
