package rules

import (
	"encoding/asn1"
	"encoding/base64"
	"encoding/pem"
	"math"
	"strings"
)

var admissionRules = []*rule{
	refuse("match-conditions", "Match conditions have qualified names that differ, and expressions. There are at most 64.",
		on("admissionregistration.MutatingWebhook admissionregistration.ValidatingWebhook", unique("matchConditions", "name"), maxItems("matchConditions", 64)),
		on("admissionregistration.ValidatingAdmissionPolicySpec", unique("matchConditions", "name"), maxItems("matchConditions", 64)),
		on("admissionregistration.MatchCondition", required("name", qualifiedName), required("expression", notBlank))),
	refuse("admission-policy", "An admission policy matches some resources, and has validations or audit annotations, each with its expression.",
		on("admissionregistration.ValidatingAdmissionPolicySpec", required("matchConstraints"), atLeastOne("validations auditAnnotations"), unique("auditAnnotations", "key")),
		on("admissionregistration.MatchResources", required("resourceRules")),
		on("admissionregistration.Validation", required("expression", notBlank), optional("message", oneLine)),
		on("admissionregistration.AuditAnnotation", required("key", labelValue), required("valueExpression", notBlank)),
		on("admissionregistration.Variable", required("name", celName), required("expression", notBlank)),
		on("admissionregistration.ParamKind", required("apiVersion", paramVersion), required("kind", anyCase(dnsLabel)))),
	refuse("signing-request", "A signing request holds a request in PEM, has a signer and known usages, and lasts at least 600 seconds.",
		on("certificates.CertificateSigningRequestSpec", required("request", pemRequest), required("signerName", signerName), required("usages")).where(isCurrentRequest),
		on("certificates.CertificateSigningRequestSpec", oneOf("usages", keyUsages...)),
		on("certificates.CertificateSigningRequestSpec", checkField("usages", noRepeats), inRange("expirationSeconds", numbers(600, math.MaxInt32)))),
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
		decoded, _ := base64.StdEncoding.DecodeString(text)
		block, _ := pem.Decode(decoded)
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

func isCurrentRequest(spec *node) bool {
	return spec.Written().Schema() == nil || spec.Written().Schema().Subject != "kubernetes_certificate_signing_request.spec"
}
