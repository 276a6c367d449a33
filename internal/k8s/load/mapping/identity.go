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
	kubeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
)

// tidySecret folds stringData into data, as the server does.
func tidySecret(secret *corev1.Secret, s *scene) {
	if secret.Type == corev1.SecretTypeServiceAccountToken {
		s.needs(serviceAccountKind, "", secret.Annotations[corev1.ServiceAccountNameKey])
		if s.exported {
			secret.Data = nil
		}
	}
	if secret.Data == nil {
		secret.Data = map[string][]byte{}
	}
	for key, text := range secret.StringData {
		secret.Data[key] = []byte(text)
	}
	secret.StringData = nil
	if len(secret.Data) > 0 {
		s.notice("", "its values are now in source code or Terraform files, and will be in Terraform's state, unencrypted; replace them with variables before you commit")
	}
}

// adaptSecret moves to stringData each value that Terraform carries unchanged as text.
func adaptSecret(secret *corev1.Secret, _ *scene) {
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

func tidyServiceAccount(account *corev1.ServiceAccount, s *scene) {
	if account.Name == "default" {
		// Each namespace comes with this account, so it can only be changed.
		s.Type, s.importable = defaultAccountType, false
	}
	for _, reference := range account.Secrets {
		s.needs(secretKind, "", reference.Name)
	}
}

func tidyTokenRequest(_ *authenticationv1.TokenRequest, s *scene) {
	s.needs(serviceAccountKind, "", s.object.Meta.Name)
	s.importable = false
}

func tidySigningRequest(request *certificatesv1.CertificateSigningRequest, _ *scene) {
	spec := &request.Spec
	spec.Username, spec.UID, spec.Groups, spec.Extra = "", "", nil, nil
}

func adaptSigningRequest(_ *certificatesv1.CertificateSigningRequest, s *scene) {
	s.Attributes["auto_approve"], s.importable = false, false
	s.notice("", "apply waits until someone approves the request, keeps the certificate and deletes the request; set auto_approve for Terraform to approve it")
}

func tidyClusterRole(role *rbacv1.ClusterRole, s *scene) {
	if role.AggregationRule != nil && s.exported {
		role.Rules = nil
	}
}

func tidyRoleRef(role *rbacv1.RoleRef, s *scene) {
	role.APIGroup = cmp.Or(role.APIGroup, fields.FixedDefault[string]("rbac.RoleRef.apiGroup"))
	s.needs(kubeschema.GroupKind{Group: role.APIGroup, Kind: role.Kind}, "", role.Name)
}

func tidySubject(subject *rbacv1.Subject, s *scene) {
	if subject.Kind == rbacv1.ServiceAccountKind {
		s.needs(serviceAccountKind, subject.Namespace, subject.Name)
	}
}

// isToken reports whether o is a token Secret. It needs its account, so the account cannot need it.
func isToken(o *object.Object) bool {
	secret, ok := o.Value.(*corev1.Secret)
	return ok && secret.Type == corev1.SecretTypeServiceAccountToken
}

func tidyNamespace(namespace *corev1.Namespace, s *scene) {
	delete(namespace.Labels, corev1.LabelMetadataName)
	namespace.Spec.Finalizers = slices.DeleteFunc(namespace.Spec.Finalizers, func(name corev1.FinalizerName) bool {
		return name == corev1.FinalizerKubernetes
	})
	if s.belongsToControlPlane() && !s.imports() {
		s.warn("", "every cluster has this namespace, so Terraform cannot create it; import it, or take it out of the input")
	}
}
