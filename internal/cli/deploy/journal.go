package deploy

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/files"
	"github.com/kubesynth/kubesynth/internal/cli/check"
	"github.com/kubesynth/kubesynth/internal/cli/cluster"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// A journal has what deploys have set out to create since the last one that succeeded. It is the proof that an
// object which the state lacks is this stack's own.
type journal struct {
	// Applying is still set after a deploy that was killed.
	Applying bool
	Objects  []creation

	workspace, file string
	text            []byte
	// earlier counts the objects from before the present apply.
	earlier int
}

type creation struct {
	Address, Provider, Host string
	cluster.Ref
	// Recorded is set once Terraform has it in the state.
	Recorded bool
}

const defaultWorkspace = "default"

// openJournal reads that of the stack's present state. One folder may serve several, through workspaces or backends.
func openJournal(dir string, c *configuration) (*journal, error) {
	selected, _ := os.ReadFile(filepath.Join(dir, ".terraform", "environment")) //nolint:gosec // Most stacks have none.
	workspace := cmp.Or(os.Getenv("TF_WORKSPACE"), string(selected), defaultWorkspace)
	state, _ := json.Marshal([]any{synthesized.Dig(c.blocks, "terraform", "backend"), workspace})
	j := &journal{workspace: workspace, file: filepath.Join(dir, check.WorkDir, fmt.Sprintf("unfinished-%.6x.json", sha256.Sum256(state)))}
	var err error
	if j.text, err = os.ReadFile(j.file); errors.Is(err, fs.ErrNotExist) {
		return j, nil
	} else if err == nil && json.Unmarshal(j.text, j) != nil {
		err = fmt.Errorf("%s is damaged; delete it", j.file)
	}
	return j, err
}

func (j *journal) save() error {
	var text []byte
	if j.Applying || len(j.Objects) > 0 {
		text, _ = json.Marshal(j)
	}
	if text == nil && j.text == nil {
		return nil
	}
	err := files.Write(files.Change{Path: j.file, Old: j.text, New: text, Task: "writing " + j.file})
	if err == nil {
		j.text = text
	}
	return err
}

func (j *journal) has(server *cluster.Cluster, ref cluster.Ref) bool {
	return slices.ContainsFunc(j.Objects, func(made creation) bool { return made.Host == server.Host && made.Key() == ref.Key() })
}

// begin comes before an apply.
func (j *journal) begin(p *proposal) error {
	j.Applying, j.earlier = true, len(j.Objects)
	for i, made := range j.Objects { // A killed deploy could not say what Terraform had recorded.
		j.Objects[i].Recorded = made.Recorded || slices.ContainsFunc(p.Changes, func(c *updates.Change) bool {
			return c.Terraform.Before != nil && !c.Imported && c.Before.Key == made.Key()
		})
	}
	for _, c := range p.Changes {
		if server, err := p.Clusters.Of(c.Provider); err == nil && c.Creates() && c.After.Known() && c.Resource.Effect != fields.Adopts && !slices.Contains(p.taken, c) {
			j.Objects = append(j.Objects, creation{Address: c.Address, Provider: c.Provider, Host: server.Host, Ref: cluster.RefOf(c.After)})
		}
	}
	return j.save()
}

// end forgets what the apply has not begun. A step that failed may have made its object.
func (j *journal) end(ended map[string]bool, underWay map[string]*step) error {
	kept := slices.Clone(j.Objects[:j.earlier])
	for _, made := range j.Objects[j.earlier:] {
		if succeeded, hasEnded := ended[made.Address]; hasEnded || underWay[made.Address] != nil {
			made.Recorded, kept = succeeded, slices.DeleteFunc(kept, func(old creation) bool { return old.Host == made.Host && old.Ref == made.Ref })
			kept = append(kept, made)
		}
	}
	j.Applying, j.Objects = false, kept
	return j.save()
}

func (j *journal) clear() error {
	j.Applying, j.Objects = false, nil
	return j.save()
}
