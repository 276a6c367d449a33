package rules

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"strings"
)

const dataLimit = 1 << 20

var configRules = []*rule{
	refuse("data-key", "The keys of a ConfigMap or a Secret can be file names. A ConfigMap has no key in both of its maps.",
		on("core.ConfigMap", validKeys("data binaryData", dataKey), checkEach("binaryData", keyNotInData)),
		on("core.Secret", validKeys("stringData data", dataKey))),
	refuse("binary-data", "Binary data is base64.",
		on("core.ConfigMap", valid("binaryData", base64Text)),
		on("core.Secret", valid("data", base64Text))),
	refuse("data-size", "A ConfigMap or a Secret holds at most 1 MiB.",
		on("core.ConfigMap core.Secret", checkBlock(dataSize))),
	refuse("secret-write-only", "A Secret has plain or write-only data, not both, and a positive revision only with write-only data.",
		validator("secret", checkBlock(plainOrWriteOnly)),
		quirk("secret", inRange("data_wo_revision binary_data_wo_revision", numbers(1, math.MaxInt64)), checkBlock(revisionsHaveData))),
	refuse("secret-type", "A Secret of a built-in type has the keys, or the annotation, that the type requires.",
		on("core.Secret", checkBlock(secretSuitsType))),
}

var (
	notEmpty   = format{func(text string) bool { return text != "" }, "is empty", "Give it a value."}
	jsonObject = format{func(text string) bool { return json.Unmarshal([]byte(text), &map[string]any{}) == nil },
		"is not a JSON object", "Give it the content of a Docker configuration file. {stringData} takes plain text, and {data} base64."}
)

func keyNotInData(entry *node, r reporter) {
	if key, known := entry.Key(); known && entry.Owner().Get("data").Lookup(key).IsKnown() {
		r.report(entry, "has a key that is also in {data}", "Keep one of them.")
	}
}

// content returns the bytes that a known entry of a ConfigMap or a Secret stands for.
func content(entry *node) (text string, known bool) {
	if text, known = entry.Text(); !known {
		return "", false
	}
	if field := entry.Parent().Field().Name; field == "stringData" || field == "data" && kindOf(entry.Owner()) == "core.ConfigMap" {
		return text, true
	}
	decoded, err := base64.StdEncoding.DecodeString(text)
	return string(decoded), err == nil
}

func dataSize(object *node, r reporter) {
	size := 0
	for _, field := range []string{"stringData", "data", "binaryData"} {
		for _, entry := range object.Get(field).Items() {
			text, _ := content(entry)
			if size += len(text); size > dataLimit {
				r.report(object.Get(field), fmt.Sprintf("takes the object past %d bytes", dataLimit), "Split the data over several objects, or put it in a volume.")
				return
			}
		}
	}
}

// secretEntry returns the entry for a key, which may be unknown, or nil.
func secretEntry(secret *node, key string) *node {
	return cmp.Or(secret.Get("stringData").Lookup(key), secret.Get("data").Lookup(key))
}

func plainOrWriteOnly(secret *node, r reporter) {
	r.conflict(secret.Get("data_wo"), secret.Get("data"))
	r.conflict(secret.Get("binary_data_wo"), secret.Get("binary_data"))
}

func revisionsHaveData(secret *node, r reporter) {
	if secret.Get("data_wo").IsAbsent() {
		r.forbid(secret.Get("data_wo_revision"), "needs {data_wo}", "Set that, or remove the revision.")
	}
	if secret.Get("binary_data_wo").IsAbsent() {
		r.forbid(secret.Get("binary_data_wo_revision"), "needs {binary_data_wo}", "Set that, or remove the revision.")
	}
}

func secretSuitsType(secret *node, r reporter) {
	switch secretType, _ := secret.Get("type").Text(); secretType {
	case "kubernetes.io/tls":
		needsKey(secret, r, "tls.crt")
		needsKey(secret, r, "tls.key")
	case "kubernetes.io/basic-auth":
		needsKey(secret, r, "username", "password")
	case "kubernetes.io/ssh-auth":
		needsContent(secret, r, "ssh-privatekey", notEmpty)
	case "kubernetes.io/dockercfg":
		needsContent(secret, r, ".dockercfg", jsonObject)
	case "kubernetes.io/dockerconfigjson":
		needsContent(secret, r, ".dockerconfigjson", jsonObject)
	case "kubernetes.io/service-account-token":
		const annotation = "kubernetes.io/service-account.name"
		if lacks(secret.Get("metadata", "annotations").Lookup(annotation)) {
			r.report(secret.Get("type"), `needs the annotation "`+annotation+`"`, "Name the service account in {metadata.annotations}.")
		}
	}
}

func needsKey(secret *node, r reporter, anyOf ...string) {
	for _, key := range anyOf {
		if secretEntry(secret, key) != nil {
			return
		}
	}
	r.report(secret.Get("type"), `needs the key "`+strings.Join(anyOf, `" or "`)+`"`, `Add it to {stringData}, or use the type "Opaque".`)
}

func needsContent(secret *node, r reporter, key string, f format) {
	needsKey(secret, r, key)
	entry := secretEntry(secret, key)
	if text, known := content(entry); known && !f.accepts(text) {
		r.report(entry, f.problem, f.remedy)
	}
}
