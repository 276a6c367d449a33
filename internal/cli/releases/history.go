package releases

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubesynth/kubesynth/internal/cli/cluster"
	"github.com/kubesynth/kubesynth/internal/k8s/merge"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// A Revision is one of those that Helm keeps in Secrets. It prints a dry run in the same form.
type Revision struct {
	Manifest string
	Info     struct{ Status, Description string }
	Hooks    []struct{ Path, Manifest string }

	Secret *unstructured.Unstructured `json:"-"`
}

const deployed = "deployed"

// IsPending reports whether Helm is at work on it, or was cut off.
func (r *Revision) IsPending() bool { return r != nil && strings.HasPrefix(r.Info.Status, "pending-") }

func (r *Revision) text() string {
	text := r.Manifest
	for _, hook := range r.Hooks {
		text += "\n---\n# Source: " + hook.Path + "\n" + hook.Manifest
	}
	return text
}

func (r *Release) secrets() cluster.Ref {
	return cluster.Ref{APIVersion: "v1", Kind: model.Secret.Name, Namespace: r.Namespace}
}

// readHistory finds the revisions, the newest last.
func (r *Release) readHistory(ctx context.Context) error {
	r.History = nil
	_, err := r.Server.Each(ctx, r.secrets(), func(secret *unstructured.Unstructured) {
		revision := &Revision{Secret: secret}
		if json.Unmarshal(contentOf(secret), revision) == nil {
			r.History = append(r.History, revision)
		}
	}, "owner=helm", "name="+r.Name)
	slices.SortFunc(r.History, func(a, b *Revision) int { return cmp.Compare(numberOf(a.Secret), numberOf(b.Secret)) })
	return err
}

func numberOf(secret *unstructured.Unstructured) int {
	number, _ := strconv.Atoi(secret.GetLabels()["version"])
	return number
}

// Latest returns the newest revision, or nil.
func (r *Release) Latest() *Revision {
	if r.History == nil {
		return nil
	}
	return r.History[len(r.History)-1]
}

// Current returns the revision that an upgrade starts from, or nil.
func (r *Release) Current() *Revision {
	for _, revision := range slices.Backward(r.History) {
		if revision.Info.Status == deployed {
			return revision
		}
	}
	if latest := r.Latest(); latest != nil && latest.Info.Status != "uninstalled" {
		return latest
	}
	return nil
}

// HasRun reports whether an install or an upgrade has ever succeeded.
func (r *Release) HasRun() bool { return r.Current() != nil && r.Current().Info.Status == deployed }

// HasOnlyFailed reports whether the provider has tried to install it, and never succeeded.
func (r *Release) HasOnlyFailed() bool {
	return r.History != nil && !r.HasRun() && slices.ContainsFunc(r.History[0].Secret.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		return strings.HasPrefix(entry.Manager, merge.HelmProviderManager)
	})
}

// contentOf returns nil for a Secret that is not as Helm writes them.
func contentOf(secret *unstructured.Unstructured) []byte {
	const mostBytes = 256 << 20
	text, _, _ := unstructured.NestedString(secret.Object, "data", "release")
	decoded := func(r io.Reader) io.Reader { return base64.NewDecoder(base64.StdEncoding, r) }
	unzipped, err := gzip.NewReader(decoded(decoded(strings.NewReader(text))))
	if err != nil {
		return nil
	}
	content, _ := io.ReadAll(io.LimitReader(unzipped, mostBytes))
	return content
}

func dataFor(content map[string]any) map[string]any {
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	_, _ = json.NewEncoder(writer).Encode(content), writer.Close() // It is JSON data, and a buffer takes all.
	return map[string]any{"release": base64.StdEncoding.EncodeToString([]byte(base64.StdEncoding.EncodeToString(zipped.Bytes())))}
}

// FailPending records a revision that was cut off as failed. Helm would otherwise refuse every later upgrade.
func (r *Release) FailPending(ctx context.Context) error {
	if err := r.readHistory(ctx); err != nil || !r.Latest().IsPending() {
		return err
	}
	_, err := r.Server.Update(ctx, cluster.RefTo(r.Latest().Secret), func(live *unstructured.Unstructured) map[string]any {
		var content map[string]any
		decoder := json.NewDecoder(bytes.NewReader(contentOf(live)))
		decoder.UseNumber()
		if decoder.Decode(&content) == nil && unstructured.SetNestedField(content, "failed", "info", "status") == nil {
			live.Object["data"] = dataFor(content)
			_ = unstructured.SetNestedField(live.Object, "failed", "metadata", "labels", "status") // It has labels.
		}
		return live.Object
	})
	return err
}

// Moved is the description of a revision from [Release.Begin].
const Moved = "Taken over from Terraform by kubesynth"

// Begin records an empty first revision. What comes next is then an upgrade, which runs no hook for an install and keeps what those have made.
func (r *Release) Begin(ctx context.Context) error {
	now := time.Now().Format(time.RFC3339)
	version, _ := r.After.Lookup("version").Text()
	_, err := r.Server.Send(ctx, r.secrets(), cluster.Write{Method: cluster.Create, Body: map[string]any{
		"apiVersion": "v1", "kind": model.Secret.Name, "type": "helm.sh/release.v1",
		"metadata": map[string]any{
			"name": fmt.Sprintf("sh.helm.release.v1.%s.v1", r.Name), "labels": map[string]any{"owner": "helm", "name": r.Name, "status": deployed, "version": "1"},
		},
		"data": dataFor(map[string]any{
			"name": r.Name, "namespace": r.Namespace, "version": 1,
			"info":  map[string]any{"status": deployed, "description": Moved, "first_deployed": now, "last_deployed": now},
			"chart": map[string]any{"metadata": map[string]any{"apiVersion": "v2", "name": r.Name, "version": version}},
		}),
	}})
	return err
}

// The marks by which Helm knows its own objects.
const (
	nameMark, namespaceMark = "meta.helm.sh/release-name", "meta.helm.sh/release-namespace"
	managerMark, manager    = "app.kubernetes.io/managed-by", "Helm"
)

// OwnerOf returns the namespace and the name of the release that has an object, or "".
func OwnerOf(live *unstructured.Unstructured) string {
	if marks := live.GetAnnotations(); marks[nameMark] != "" && live.GetLabels()[managerMark] == manager {
		return marks[namespaceMark] + "/" + marks[nameMark]
	}
	return ""
}

// Give marks an object as the release's, so that Helm takes it as it is.
func (r *Release) Give(ctx context.Context, ref cluster.Ref) error {
	_, err := r.Server.Send(ctx, ref, cluster.Write{Method: cluster.Merge, Body: map[string]any{"metadata": map[string]any{
		"labels": map[string]any{managerMark: manager}, "annotations": map[string]any{nameMark: r.Name, namespaceMark: r.Namespace},
	}}})
	return err
}
