// Package cluster talks to the API server that a plan's Kubernetes provider points at.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/terraform/source"
)

// Cluster is an API server.
type Cluster struct {
	// Host is the server's URL without a user. Context is the kubeconfig's name for it, if it has one.
	Host, Context string

	// raw serves discovery. client-go's restmapper would compile every version of every API group into the command.
	raw rest.Interface
	// Only patient has no time limit.
	client, patient dynamic.Interface

	config *rest.Config

	discovery sync.Mutex
	served    map[string][]metav1.APIResource
}

// connect returns the cluster that a provider's block in a module chooses. It sends no request.
func connect(arguments map[string]any, root *source.Module) (*Cluster, error) {
	config, name, err := providerBlock(arguments).config(root)
	if err != nil {
		return nil, err
	}
	config = dynamic.ConfigFor(config)
	config.QPS, config.WarningHandlerWithContext = -1, warningCollector{}
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return retrying{next} })
	patient, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return nil, err
	}
	config.Timeout = time.Minute
	raw, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return nil, err
	}
	server := raw.Get().URL()
	return &Cluster{
		Host: server.Scheme + "://" + server.Host, Context: name, config: config,
		raw: raw, client: dynamic.New(raw), patient: dynamic.New(patient), served: map[string][]metav1.APIResource{},
	}, nil
}

// String names the cluster for people.
func (c *Cluster) String() string {
	if c.Context == "" {
		return c.Host
	}
	return fmt.Sprintf("%s (context %q)", c.Host, c.Context)
}

var busy = []int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}

// retrying has client-go try a busy server again, which by itself it does only if the server asks for that.
type retrying struct{ next http.RoundTripper }

func (r retrying) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := r.next.RoundTrip(request)
	if err == nil && slices.Contains(busy, response.StatusCode) && response.Header.Get("Retry-After") == "" {
		response.Header.Set("Retry-After", "1")
	}
	return response, err
}

// ErrNotServed is the answer about an object of a kind that the cluster lacks.
var ErrNotServed = errors.New("the cluster does not serve its apiVersion and kind")

// IsAnswer reports whether an error is the server's verdict on a request, and not a failure to get one.
func IsAnswer(err error) bool {
	if refusal, answered := errors.AsType[*apierrors.StatusError](err); answered {
		return !apierrors.IsUnauthorized(err) && !apierrors.IsServerTimeout(err) && !slices.Contains(busy, int(refusal.ErrStatus.Code))
	}
	return errors.Is(err, ErrNotServed)
}

// Ref names an object. Without a name it stands for all of a kind in a namespace, or in all.
type Ref struct{ APIVersion, Kind, Namespace, Name string }

// RefOf returns that of an object whose key is known.
func RefOf(o *model.Object) Ref {
	return Ref{o.Get("apiVersion").Text(), o.Kind.Name, string(o.Namespace), string(o.Name)}
}

// RefTo returns that of an object from the cluster.
func RefTo(live *unstructured.Unstructured) Ref {
	return Ref{live.GetAPIVersion(), live.GetKind(), live.GetNamespace(), live.GetName()}
}

// Key returns what the object is in any version.
func (r Ref) Key() model.Key {
	return model.Key{Kind: model.Kind{Group: fields.Group(r.APIVersion), Name: r.Kind}, Namespace: model.Name(r.Namespace), Name: model.Name(r.Name)}
}

// Resource returns what the cluster says of a kind.
func (c *Cluster) Resource(ctx context.Context, ref Ref) (metav1.APIResource, error) {
	version := path.Join("/apis", ref.APIVersion)
	if ref.Key().Kind.Group == "" {
		version = path.Join("/api", ref.APIVersion)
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
		if resource.Kind == ref.Kind && !strings.Contains(resource.Name, "/") {
			return resource, nil
		}
	}
	return metav1.APIResource{}, ErrNotServed
}

// Ping returns an error unless the server answers, and knows the user.
func (c *Cluster) Ping(ctx context.Context) error {
	if _, err := c.Resource(ctx, Ref{APIVersion: "v1", Kind: "Pod"}); !apierrors.IsForbidden(err) {
		return err
	}
	return nil
}

func (c *Cluster) collection(ctx context.Context, client dynamic.Interface, ref Ref) (dynamic.ResourceInterface, error) {
	resource, err := c.Resource(ctx, ref)
	if err != nil {
		return nil, err
	}
	all := client.Resource(schema.GroupVersionResource{Group: ref.Key().Kind.Group, Version: path.Base(ref.APIVersion), Resource: resource.Name})
	if resource.Namespaced {
		return all.Namespace(ref.Namespace), nil
	}
	return all, nil
}

// Get returns an object.
func (c *Cluster) Get(ctx context.Context, ref Ref) (*unstructured.Unstructured, error) {
	collection, err := c.collection(ctx, c.client, ref)
	if err != nil {
		return nil, err
	}
	return collection.Get(ctx, ref.Name, metav1.GetOptions{})
}

// Each lists what a ref stands for, with some labels such as "a=b", page by page, and returns the version from which to watch them.
func (c *Cluster) Each(ctx context.Context, ref Ref, visit func(*unstructured.Unstructured), labels ...string) (version string, err error) {
	collection, err := c.collection(ctx, c.client, ref)
	if err != nil {
		return "", err
	}
	options := metav1.ListOptions{Limit: 500}
	if ref.Name != "" {
		options.FieldSelector = "metadata.name=" + ref.Name
	}
	options.LabelSelector = strings.Join(labels, ",")
	for {
		page, err := collection.List(ctx, options)
		if err != nil {
			return "", err
		}
		for i := range page.Items {
			visit(&page.Items[i])
		}
		if options.Continue = page.GetContinue(); options.Continue == "" {
			return page.GetResourceVersion(), nil
		}
	}
}

// Watch follows the objects of a kind from a version on.
func (c *Cluster) Watch(ctx context.Context, ref Ref, version string) (watch.Interface, error) {
	collection, err := c.collection(ctx, c.patient, ref)
	if err != nil {
		return nil, err
	}
	return collection.Watch(ctx, metav1.ListOptions{ResourceVersion: version})
}

// Delete deletes an object and what it owns, unless another has taken its name.
func (c *Cluster) Delete(ctx context.Context, ref Ref, uid types.UID) error {
	return c.remove(ctx, ref, uid, metav1.DeletePropagationBackground)
}

// Orphan is Delete, but leaves what the object owns.
func (c *Cluster) Orphan(ctx context.Context, ref Ref, uid types.UID) error {
	return c.remove(ctx, ref, uid, metav1.DeletePropagationOrphan)
}

func (c *Cluster) remove(ctx context.Context, ref Ref, uid types.UID, policy metav1.DeletionPropagation) error {
	collection, err := c.collection(ctx, c.client, ref)
	if err == nil {
		err = collection.Delete(ctx, ref.Name, metav1.DeleteOptions{
			Preconditions: &metav1.Preconditions{UID: &uid}, PropagationPolicy: &policy,
		})
	}
	if apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
		return nil
	}
	return err
}

// Log returns the last lines of a container's log, or of that of its previous run.
func (c *Cluster) Log(ctx context.Context, pod Ref, container string, previous bool, lines int) (string, error) {
	text, err := c.raw.Get().AbsPath("/api/v1/namespaces", pod.Namespace, "pods", pod.Name, "log").
		Param("container", container).Param("previous", fmt.Sprint(previous)).Param("tailLines", fmt.Sprint(lines)).DoRaw(ctx)
	return string(text), err
}
