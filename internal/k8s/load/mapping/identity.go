package mapping

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	authenticationv1 "k8s.io/api/authentication/v1"
	certificatesv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// tidySecret folds stringData into data, as the server does.
func tidySecret(secret *corev1.Secret, m *mapper) {
	if secret.Type == corev1.SecretTypeServiceAccountToken && m.exported {
		secret.Data = nil
	}
	if secret.Data == nil {
		secret.Data = map[string][]byte{}
	}
	for key, text := range secret.StringData {
		secret.Data[key] = []byte(text)
	}
	secret.StringData = nil
	if len(secret.Data) > 0 {
		m.notice("", "its values are now in source code or Terraform files, and will be in Terraform's state, unencrypted; replace them with variables before you commit")
	}
}

// adaptSecret moves to stringData each value that Terraform carries unchanged as text.
func adaptSecret(secret *corev1.Secret, _ *mapper) {
	secret.StringData = map[string]string{}
	for key, data := range secret.Data {
		if isText(data) {
			secret.StringData[key] = string(data)
			delete(secret.Data, key)
		}
	}
}

func isText(data []byte) bool {
	binary := func(r rune) bool { return unicode.IsControl(r) && !strings.ContainsRune("\t\r\n", r) }
	return utf8.Valid(data) && norm.NFC.IsNormal(data) && !strings.ContainsFunc(string(data), binary)
}

func tidyServiceAccount(account *corev1.ServiceAccount, m *mapper) {
	if account.Name == "default" {
		// Each namespace comes with this account, so it can only be changed.
		m.Type, m.importable = defaultAccountType, false
	}
}

func tidyTokenRequest(_ *authenticationv1.TokenRequest, m *mapper) {
	m.importable = false
}

func tidySigningRequest(request *certificatesv1.CertificateSigningRequest, _ *mapper) {
	spec := &request.Spec
	spec.Username, spec.UID, spec.Groups, spec.Extra = "", "", nil, nil
}

func adaptSigningRequest(_ *certificatesv1.CertificateSigningRequest, m *mapper) {
	m.Attributes["auto_approve"], m.importable = false, false
	m.notice("", "apply waits until someone approves the request, keeps the certificate and deletes the request; set auto_approve for Terraform to approve it")
}

func tidyClusterRole(role *rbacv1.ClusterRole, m *mapper) {
	if role.AggregationRule != nil && m.exported {
		role.Rules = nil
	}
}

func tidyRoleRef(role *rbacv1.RoleRef, _ *mapper) {
	role.APIGroup = cmp.Or(role.APIGroup, fields.FixedDefault[string]("rbac.RoleRef.apiGroup"))
}

func tidyNamespace(namespace *corev1.Namespace, m *mapper) {
	delete(namespace.Labels, corev1.LabelMetadataName)
	namespace.Spec.Finalizers = slices.DeleteFunc(namespace.Spec.Finalizers, func(name corev1.FinalizerName) bool {
		return name == corev1.FinalizerKubernetes
	})
	if m.belongsToControlPlane() && !m.imports() {
		m.warn("", "every cluster has this namespace, so Terraform cannot create it; import it, or take it out of the input")
	}
}
