package rules

import (
	"encoding/asn1"
	"encoding/pem"
	"math"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

const (
	signingRequest  = "certificate_signing_request.spec"
	admissionPolicy = "validating_admission_policy.spec"
	policyRules     = admissionPolicy + ".match_constraints.resource_rules " + admissionPolicy + ".match_constraints.exclude_resource_rules"
)

var admissionRules = []rule{
	refuse("match-conditions", "Match conditions have qualified names that differ, and expressions. There are at most 64.",
		inManifest(fields.Webhooks, unique("matchConditions", "name"), maxItems("matchConditions", 64)),
		on(admissionPolicy, unique("match_conditions", "name"), maxItems("match_conditions", 64)),
		on("admissionregistration.MatchCondition "+admissionPolicy+".match_conditions", required("name", qualifiedName), required("expression", notBlank))),
	refuse("admission-policy", "An admission policy matches some resources, and has validations or audit annotations, each with its expression.",
		on("validating_admission_policy.metadata", required("name", dnsName), checkField("labels", validLabels)),
		on(admissionPolicy, required("match_constraints"), atLeastOne("validations audit_annotations"), unique("audit_annotations", "key")),
		on(admissionPolicy+".match_constraints", required("resource_rules")),
		on(admissionPolicy+".validations", required("expression", notBlank), optional("message", oneLine)),
		inManifest(admissionPolicy+".audit_annotations", required("key", labelValue), required("value_expression", notBlank)),
		inManifest(admissionPolicy+".variables", required("name", celName), required("expression", notBlank)),
		inManifest(admissionPolicy+".param_kind", required("api_version", paramVersion), required("kind", anyCase(dnsLabel)))),
	refuse("signing-request", "A signing request holds a request in PEM, has a signer and known usages, and lasts at least 600 seconds.",
		on(signingRequest, required("request", pemRequest).unless(isBetaRequest), required("signer_name", signerName).unless(isBetaRequest),
			required("usages").unless(isBetaRequest), oneOf("usages", keyUsages...)),
		inManifest(signingRequest, checkField("usages", noRepeats), inRange("expiration_seconds", numbers(600, math.MaxInt32)))),
}

var (
	oneLine = format{func(text string) bool {
		return notBlank.accepts(text) && !strings.Contains(strings.TrimSpace(text), "\n")
	}, "is not one line of text", "Write it on one line."}
	celName      = format{matches(`^[_a-zA-Z]\w*$`), "is not a variable's name", `Use letters, digits and "_", and start with no digit.`}
	paramVersion = format{func(text string) bool {
		group, version, grouped := strings.Cut(text, "/")
		return !grouped && serviceName.accepts(text) || grouped && (group == "" || dnsName.accepts(group)) && serviceName.accepts(version)
	}, groupVersion.problem, groupVersion.remedy}
	signerName = format{func(text string) bool {
		domain, path, _ := strings.Cut(text, "/")
		return fullName.accepts(domain) && dnsName.accepts(path)
	}, "is not a signer's name", `Use a domain and a name, such as "example.com/signer".`}
	pemRequest = format{func(text string) bool {
		block, _ := pem.Decode([]byte(text))
		if block == nil || block.Type != "CERTIFICATE REQUEST" {
			return false
		}
		// Only the outer form, since crypto/x509 would add seconds to every program's first build.
		var request struct {
			Content, Algorithm asn1.RawValue
			Signature          asn1.BitString
		}
		rest, err := asn1.Unmarshal(block.Bytes, &request)
		return err == nil && len(rest) == 0
	}, "is not a certificate request", `Give a request in PEM, which starts with "-----BEGIN CERTIFICATE REQUEST-----".`}
	keyUsages = strings.Split("signing,digital signature,content commitment,key encipherment,key agreement,data encipherment,cert sign,crl sign,"+
		"encipher only,decipher only,any,server auth,client auth,code signing,email protection,s/mime,ipsec end system,ipsec tunnel,ipsec user,"+
		"timestamping,ocsp signing,microsoft sgc,netscape sgc", ",")
)

func isBetaRequest(spec *node) bool {
	return spec.Plan().Subject == "kubernetes_certificate_signing_request.spec"
}
