package check

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/terraform/source"
)

const (
	masked = "(sensitive)"
	// A secret with fewer bytes than shortest is part of too many words, and is masked only in quotes.
	shortest = 4
)

// A mask takes secrets out of what other programs have said.
type mask struct{ replacer *strings.Replacer }

func newMask(secrets []string) mask {
	forms := map[string]bool{}
	for _, secret := range secrets {
		texts := []string{secret, base64.StdEncoding.EncodeToString([]byte(secret))}
		if decoded, err := base64.StdEncoding.DecodeString(secret); err == nil {
			texts = append(texts, string(decoded))
		}
		for _, text := range texts {
			inGo := strconv.Quote(text)
			inJSON, _ := json.Marshal(text)
			if len(text) < shortest {
				forms[inGo] = true
				continue
			}
			for _, form := range append(strings.Split(text, "\n"), text, inGo[1:len(inGo)-1], string(inJSON[1:len(inJSON)-1])) {
				if form = strings.TrimSpace(form); len(form) >= shortest {
					forms[form] = true
				}
			}
		}
	}
	delete(forms, `""`)
	// Of two that start at one place, the earlier wins.
	var pairs []string
	for _, form := range slices.SortedFunc(maps.Keys(forms), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		pairs = append(pairs, form, masked)
	}
	return mask{strings.NewReplacer(pairs...)}
}

func (m mask) apply(text string) string { return m.replacer.Replace(text) }

// possibleSecrets stands in for a plan's marks where there is no plan: every variable's value, and what looks secret in the source.
func (o *Options) possibleSecrets(root *source.Module) []string {
	secrets := root.VariableValues(o.VarFiles)
	variables := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return !strings.HasPrefix(entry, "TF_VAR_") && !strings.HasPrefix(entry, "KUBE_TOKEN=") && !strings.HasPrefix(entry, "KUBE_PASSWORD=")
	})
	for _, variable := range slices.Concat(variables, o.Vars) {
		_, value, _ := strings.Cut(variable, "=")
		secrets = append(append(secrets, value), source.StringsIn(value)...)
	}
	return append(secrets, root.Literals(func(path []string) bool {
		return slices.ContainsFunc(path[1:], func(key string) bool { return slices.Contains(secretKeys, key) }) || path[0] == "variable" && path[2] == "default" || path[0] == "locals"
	})...)
}

var secretKeys = strings.Fields("data data_wo binary_data binary_data_wo stringData token password client_key")
