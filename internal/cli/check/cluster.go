package check

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // for a kubeconfig's auth-provider
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/kubesynth/kubesynth/internal/k8s/load/plan"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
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
func (b providerBlock) config(root *source.Module) (*rest.Config, error) {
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
			return nil, errors.New("its host is not a URL")
		}
		overrides.ClusterInfo.Server = server.String()
	}
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(loader, overrides).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("it names none; set its config_path, or KUBE_CONFIG_PATH")
	}
	return config, err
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

// A cluster is an API server, to which only reads and dry runs go.
type cluster struct {
	// host is the server's URL without a user.
	host   string
	client dynamic.Interface
	// raw serves discovery. client-go's restmapper would compile every version of every API group into the command.
	raw rest.Interface

	discovery sync.Mutex
	served    map[string][]metav1.APIResource
}

func connect(planned *plan.Plan, root *source.Module, provider string) (*cluster, error) {
	arguments, err := planned.Provider(provider, slices.Sorted(maps.Keys(settings)))
	if err != nil {
		return nil, err
	}
	config, err := providerBlock(arguments).config(root)
	if err != nil {
		return nil, err
	}
	return newCluster(config)
}

func newCluster(config *rest.Config) (*cluster, error) {
	config = dynamic.ConfigFor(config)
	config.QPS, config.Timeout, config.WarningHandlerWithContext = -1, time.Minute, warningCollector{}
	raw, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return nil, err
	}
	server := raw.Get().URL()
	return &cluster{host: server.Scheme + "://" + server.Host, client: dynamic.New(raw), raw: raw, served: map[string][]metav1.APIResource{}}, nil
}

// A warningCollector adds a request's warnings to the list that its context has under this key.
type warningCollector struct{}

func (key warningCollector) HandleWarningHeaderWithContext(ctx context.Context, _ int, _, text string) {
	if warnings, wanted := ctx.Value(key).(*[]string); wanted {
		*warnings = append(*warnings, text)
	}
}

var errNotServed = errors.New("the cluster does not serve its apiVersion and kind")

// resource returns what the cluster says of an object's kind.
func (c *cluster) resource(ctx context.Context, o *model.Object) (metav1.APIResource, error) {
	version := path.Join("/apis", o.Get("apiVersion").Text())
	if o.Kind.Group == "" {
		version = path.Join("/api", o.Get("apiVersion").Text())
	}
	c.discovery.Lock()
	defer c.discovery.Unlock()
	if _, asked := c.served[version]; !asked {
		var list metav1.APIResourceList
		if err := c.raw.Get().AbsPath(version).Do(ctx).Into(&list); err != nil && !apierrors.IsNotFound(err) {
			return metav1.APIResource{}, err
		}
		c.served[version] = list.APIResources
	}
	for _, resource := range c.served[version] {
		if resource.Kind == o.Kind.Name && !strings.Contains(resource.Name, "/") {
			return resource, nil
		}
	}
	return metav1.APIResource{}, errNotServed
}

// collection returns the client for the objects of one kind and namespace.
func (c *cluster) collection(ctx context.Context, o *model.Object) (dynamic.ResourceInterface, error) {
	resource, err := c.resource(ctx, o)
	if err != nil {
		return nil, err
	}
	all := c.client.Resource(schema.GroupVersionResource{Group: o.Kind.Group, Version: path.Base(o.Get("apiVersion").Text()), Resource: resource.Name})
	if resource.Namespaced {
		return all.Namespace(string(o.Namespace)), nil
	}
	return all, nil
}

func (c *cluster) get(ctx context.Context, o *model.Object) (map[string]any, error) {
	collection, err := c.collection(ctx, o)
	if err != nil {
		return nil, err
	}
	return content(collection.Get(ctx, string(o.Name), metav1.GetOptions{}))
}

func content(answer *unstructured.Unstructured, err error) (map[string]any, error) {
	if err != nil {
		return nil, err
	}
	return answer.Object, nil
}

// A write is a request that would change an object.
type write struct {
	// method is POST for a new object, PUT for a whole one, and PATCH for a server-side apply.
	method  string
	body    map[string]any
	manager string
	force   bool
}

// dryRun is the one way in which anything but a read is sent.
func (c *cluster) dryRun(ctx context.Context, o *model.Object, w write) (warnings []string, err error) {
	collection, err := c.collection(ctx, o)
	if err != nil {
		return nil, err
	}
	ctx = context.WithValue(ctx, warningCollector{}, &warnings)
	body, dry := &unstructured.Unstructured{Object: w.body}, []string{metav1.DryRunAll}
	switch w.method {
	case http.MethodPost:
		_, err = collection.Create(ctx, body, metav1.CreateOptions{DryRun: dry})
	case http.MethodPut:
		_, err = collection.Update(ctx, body, metav1.UpdateOptions{DryRun: dry})
	default:
		_, err = collection.Apply(ctx, string(o.Name), body, metav1.ApplyOptions{DryRun: dry, FieldManager: w.manager, Force: w.force})
	}
	return warnings, err
}
