package rules

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"strings"
)

const (
	dataFields = "data binary_data data_wo binary_data_wo"
	dataLimit  = 1 << 20
)

var configRules = []Rule{
	refuse("data-key", "The keys of a ConfigMap or a Secret can be file names. A ConfigMap has no key in both of its maps.",
		on("config_map secret config_map_v1_data secret_v1_data", keys("data binary_data", dataKey)),
		on("secret", when(isSet("data_wo_revision"), keys("data_wo", dataKey)), when(isSet("binary_data_wo_revision"), keys("binary_data_wo", dataKey))),
		on("config_map", each("binary_data", keyNotInData))),
	refuse("binary-data", "Binary data is base64.",
		on("config_map secret", valid("binary_data", base64Text))),
	refuse("data-size", "A ConfigMap or a Secret holds at most 1 MiB.",
		on("config_map secret", dataSize)),
	refuse("secret-write-only", "A Secret has plain or write-only data, not both, and a positive revision only with write-only data.",
		on("secret", conflicts("data_wo", "data"), conflicts("binary_data_wo", "binary_data"),
			inRange("data_wo_revision binary_data_wo_revision", 1, math.MaxInt64),
			when(and(isSet("data_wo_revision"), isOmitted("data_wo")), rejectAt("data_wo_revision", "needs DataWo", "Set that, or remove the revision.")),
			when(and(isSet("binary_data_wo_revision"), isOmitted("binary_data_wo")),
				rejectAt("binary_data_wo_revision", "needs BinaryDataWo", "Set that, or remove the revision.")))),
	refuse("secret-type", "A Secret of a built-in type has the keys, or the annotation, that the type requires.",
		on("secret",
			when(is("type", "kubernetes.io/tls"), needsKey("tls.crt"), needsKey("tls.key")),
			when(is("type", "kubernetes.io/basic-auth"), needsKey("username", "password")),
			when(is("type", "kubernetes.io/ssh-auth"), needsKey("ssh-privatekey"), keyHolds("ssh-privatekey", notEmpty)),
			when(is("type", "kubernetes.io/dockercfg"), needsKey(".dockercfg"), keyHolds(".dockercfg", jsonObject)),
			when(is("type", "kubernetes.io/dockerconfigjson"), needsKey(".dockerconfigjson"), keyHolds(".dockerconfigjson", jsonObject)),
			when(is("type", "kubernetes.io/service-account-token"), namesServiceAccount))),
}

var (
	notEmpty   = format{func(text string) bool { return text != "" }, "is empty", "Give it a value."}
	jsonObject = format{func(text string) bool { return json.Unmarshal([]byte(text), &map[string]any{}) == nil },
		"is not a JSON object", "Give it the content of a Docker configuration file. Data takes plain text, and BinaryData base64."}
)

func keyNotInData(entry *node, r reporter) {
	if key, known := entry.Key(); known && entry.Owner().Get("data").Lookup(key).IsKnown() {
		r.report(entry, "has a key that is also in Data", "Keep one of them.")
	}
}

// content returns the bytes that a known entry of one of the dataFields stands for.
func content(field string, entry *node) (text string, known bool) {
	text, known = entry.Text()
	if !strings.HasPrefix(field, "binary_") {
		return text, known
	}
	decoded, err := base64.StdEncoding.DecodeString(text)
	return string(decoded), known && err == nil
}

func dataSize(object *node, r reporter) {
	size := 0
	for field := range strings.FieldsSeq(dataFields) {
		for _, entry := range object.Get(field).Items() {
			text, _ := content(field, entry)
			if size += len(text); size > dataLimit {
				r.report(object.Get(field), fmt.Sprintf("takes the object past %d bytes", dataLimit), "Split the data over several objects, or put it in a volume.")
				return
			}
		}
	}
}

// secretEntry returns the entry for a key, which may be unknown, and the field that has it.
func secretEntry(secret *node, key string) (field string, entry *node) {
	for _, field := range []string{"data_wo", "data", "binary_data_wo", "binary_data"} {
		if entry := secret.Get(field).Lookup(key); !entry.IsAbsent() {
			return field, entry
		}
	}
	return "", nil
}

// needsKey requires at least one of some keys.
func needsKey(anyOf ...string) checker {
	return func(secret *node, r reporter) {
		for _, key := range anyOf {
			if _, entry := secretEntry(secret, key); entry != nil {
				return
			}
		}
		r.report(secret.Get("type"), `needs the key "`+strings.Join(anyOf, `" or "`)+`"`, `Add it to Data, or use the type "Opaque".`)
	}
}

func keyHolds(key string, f format) checker {
	return func(secret *node, r reporter) {
		field, entry := secretEntry(secret, key)
		if text, known := content(field, entry); known && !f.accepts(text) {
			r.report(entry, f.problem, f.remedy)
		}
	}
}

func namesServiceAccount(secret *node, r reporter) {
	const annotation = "kubernetes.io/service-account.name"
	if lacks(secret.Get("metadata", "annotations").Lookup(annotation)) {
		r.report(secret.Get("type"), `needs the annotation "`+annotation+`"`, "Name the service account in Metadata.Annotations.")
	}
}
