package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"k8s.io/apimachinery/pkg/runtime/schema"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // for a kubeconfig's auth-provider
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/kubesynth/kubesynth/internal/terraform/source"
)

// settings has the provider's arguments that choose a cluster, each with the variable that it falls back on.
var settings = map[string]string{
	"host": "KUBE_HOST", "insecure": "KUBE_INSECURE", "tls_server_name": "KUBE_TLS_SERVER_NAME", "proxy_url": "KUBE_PROXY_URL",
	"username": "KUBE_USER", "password": "KUBE_PASSWORD", "token": "KUBE_TOKEN",
	"client_certificate": "KUBE_CLIENT_CERT_DATA", "client_key": "KUBE_CLIENT_KEY_DATA", "cluster_ca_certificate": "KUBE_CLUSTER_CA_CERT_DATA",
	"config_path": "KUBE_CONFIG_PATH", "config_paths": "KUBE_CONFIG_PATHS",
	"config_context": "KUBE_CTX", "config_context_auth_info": "KUBE_CTX_AUTH_INFO", "config_context_cluster": "KUBE_CTX_CLUSTER",
	"exec.api_version": "", "exec.command": "", "exec.args": "", "exec.env": "",
}

// providerBlock has the settings that a configuration gives.
type providerBlock map[string]any

func (b providerBlock) text(name string) string {
	if b[name] == nil {
		return os.Getenv(settings[name])
	}
	return fmt.Sprint(b[name])
}

func (b providerBlock) list(name string) (texts []string) {
	list, _ := b[name].([]any)
	for _, element := range list {
		texts = append(texts, fmt.Sprint(element))
	}
	return texts
}

// config chooses a cluster as the provider does. That never reads KUBECONFIG or ~/.kube/config unless it is told to.
func (b providerBlock) config(root *source.Module) (_ *rest.Config, context string, err error) {
	paths := b.list("config_paths")
	if one := b.text("config_path"); one != "" {
		paths = []string{one}
	} else if paths == nil {
		paths = filepath.SplitList(os.Getenv(settings["config_paths"]))
	}
	loader := &clientcmd.ClientConfigLoadingRules{}
	for _, each := range paths {
		loader.Precedence = append(loader.Precedence, root.Path(each))
	}
	if len(paths) == 1 {
		loader.ExplicitPath = loader.Precedence[0]
	}

	insecure, _ := strconv.ParseBool(b.text("insecure"))
	overrides := &clientcmd.ConfigOverrides{
		ClusterDefaults: clientcmdapi.Cluster{ProxyURL: b.text("proxy_url")},
		ClusterInfo: clientcmdapi.Cluster{
			InsecureSkipTLSVerify: insecure, TLSServerName: b.text("tls_server_name"), CertificateAuthorityData: []byte(b.text("cluster_ca_certificate")),
		},
		AuthInfo: clientcmdapi.AuthInfo{
			Username: b.text("username"), Password: b.text("password"), Token: b.text("token"), Exec: b.exec(root),
			ClientCertificateData: []byte(b.text("client_certificate")), ClientKeyData: []byte(b.text("client_key")),
		},
	}
	if len(paths) > 0 {
		overrides.CurrentContext = b.text("config_context")
		overrides.Context = clientcmdapi.Context{AuthInfo: b.text("config_context_auth_info"), Cluster: b.text("config_context_cluster")}
	}
	if host := b.text("host"); host != "" {
		secure := !insecure && b.text("cluster_ca_certificate")+b.text("client_certificate") != ""
		server, _, err := rest.DefaultServerURL(host, "", schema.GroupVersion{}, secure)
		if err != nil {
			return nil, "", errors.New("its host is not a URL")
		}
		overrides.ClusterInfo.Server = server.String()
	}
	chosen := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(loader, overrides)
	config, err := chosen.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, "", errors.New("it names none; set its config_path, or KUBE_CONFIG_PATH")
	}
	if file, _ := chosen.RawConfig(); b.text("host") == "" && overrides.Context.Cluster == "" {
		context = cmp.Or(overrides.CurrentContext, file.CurrentContext)
	}
	return config, context, err
}

func (b providerBlock) exec(root *source.Module) *clientcmdapi.ExecConfig {
	if b["exec.command"] == nil {
		return nil
	}
	exec := &clientcmdapi.ExecConfig{
		APIVersion: b.text("exec.api_version"), Command: b.text("exec.command"), Args: b.list("exec.args"), InteractiveMode: clientcmdapi.NeverExecInteractiveMode,
	}
	if filepath.Base(exec.Command) != exec.Command {
		exec.Command, _ = filepath.Abs(root.Path(exec.Command))
	}
	env, _ := b["exec.env"].(map[string]any)
	for name, value := range env {
		exec.Env = append(exec.Env, clientcmdapi.ExecEnvVar{Name: name, Value: fmt.Sprint(value)})
	}
	return exec
}
