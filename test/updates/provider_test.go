package updates

import (
	"bytes"
	"errors"
	"reflect"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/require"
	"github.com/vmihailenco/msgpack/v5"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

// This file does Terraform's part in planning, applying and refreshing one resource.

type provider struct {
	t       *testing.T
	cluster *testbed.Cluster
	schema  *tfjson.ProviderSchema
	plugin  *plugin
}

func newProvider(t *testing.T, cluster *testbed.Cluster, schema *tfjson.ProviderSchema) *provider {
	p := &provider{t: t, cluster: cluster, schema: schema}
	p.start()
	t.Cleanup(func() { p.plugin.stop() })
	return p
}

func (p *provider) start() {
	p.plugin = startPlugin(p.t, p.cluster)
	config := blockField("", p.schema.ConfigSchema.Block).propose(object{}, nil)
	_, err := p.plugin.call("ConfigureProvider", 1, fieldsOf([]byte("1.15.5"), encode(config)))
	require.NoError(p.t, err)
}

func (p *provider) call(method string, diagnostics protowire.Number, request ...[]byte) (message, error) {
	answer, err := p.plugin.call(method, diagnostics, fieldsOf(request...))
	if errors.Is(err, errCrashed) {
		p.plugin.stop()
		p.start()
	}
	return answer, err
}

// A state is what Terraform keeps of a resource. The zero state has no resource.
type state struct {
	value             object
	private, identity []byte
}

type plan struct {
	root           *field
	config         []byte
	prior, planned state
	// forcing has the paths that force a replacement, with names and indexes as steps.
	forcing [][]any
	empty   bool
}

func (p *provider) validate(root *field, config object) error {
	const allowsWriteOnly = "\x10\x01" // the client's capabilities
	_, err := p.call("ValidateResourceConfig", 1, []byte(root.name), encode(root.propose(config, nil)), []byte(allowsWriteOnly))
	return err
}

func (p *provider) plan(root *field, prior state, config object) (plan, error) {
	made := plan{root: root, prior: prior, config: encode(root.propose(config, nil))}
	answer, err := p.call("PlanResourceChange", 4,
		[]byte(root.name), encode(prior.value), encode(root.propose(config, prior.value)), made.config, prior.private, nil, nil, prior.identity)
	if err != nil {
		return made, err
	}
	made.planned = state{decode(answer.get(1)), answer.get(3), answer.get(7)}
	made.empty = reflect.DeepEqual(prior.value, made.planned.value)
	for _, encoded := range answer[2] {
		if path := parsePath(encoded); !reflect.DeepEqual(follow(prior.value, path), follow(made.planned.value, path)) && path[0] != "id" {
			made.forcing = append(made.forcing, path)
		}
	}
	return made, nil
}

func (p *provider) apply(made plan) (state, error) {
	answer, err := p.call("ApplyResourceChange", 3,
		[]byte(made.root.name), encode(made.prior.value), encode(made.planned.value), made.config, made.planned.private, nil, made.planned.identity)
	return state{decode(answer.get(1)), answer.get(2), answer.get(5)}, err
}

func (p *provider) refresh(root *field, prior state) (state, error) {
	answer, err := p.call("ReadResource", 2, []byte(root.name), encode(prior.value), prior.private, nil, nil, prior.identity)
	return state{decode(answer.get(1)), answer.get(3), answer.get(5)}, err
}

// propose returns a block with every field, as the protocol wants it. A computed one that is not set keeps its prior value.
func (f *field) propose(config, prior object) object {
	proposed := make(object, len(f.children))
	for _, child := range f.children {
		value, before := config[child.name], prior[child.name]
		switch {
		case value == nil && child.computed:
			value = before
		case child.children != nil && child.inList && (value != nil || child.isBlock):
			priors, list := items(before), []any{}
			for index, item := range items(value) {
				var was object
				if index < len(priors) && !child.isSet {
					was = priors[index]
				}
				list = append(list, child.propose(item, was))
			}
			value = list
		case child.children != nil && value != nil:
			was, _ := before.(object)
			value = child.propose(value.(object), was)
		}
		proposed[child.name] = value
	}
	return proposed
}

func parsePath(encoded []byte) (path []any) {
	for _, each := range parseMessage(encoded)[1] {
		step := parseMessage(each)
		if index, size := protowire.ConsumeVarint(step.get(3)); size > 0 {
			path = append(path, int(index))
		} else {
			path = append(path, string(step.get(1))+string(step.get(2)))
		}
	}
	return path
}

// follow returns the value at a path, or nil.
func follow(value any, path []any) any {
	for _, step := range path {
		list, _ := value.([]any)
		block, _ := value.(object)
		if name, isName := step.(string); isName {
			value = block[name]
		} else if value = nil; step.(int) < len(list) {
			value = list[step.(int)]
		}
	}
	return value
}

// unknown is a value that is known only after the apply.
type unknown struct{}

func (*unknown) MarshalMsgpack() ([]byte, error) { return []byte{0}, nil }
func (*unknown) UnmarshalMsgpack([]byte) error   { return nil }

func init() { msgpack.RegisterExt(0, (*unknown)(nil)) }

func encode(value object) []byte {
	packed, err := msgpack.Marshal(value)
	if err != nil {
		panic(err)
	}
	return fieldsOf(packed)
}

func decode(encoded []byte) (value object) {
	if packed := parseMessage(encoded).get(1); packed != nil {
		if err := msgpack.NewDecoder(bytes.NewReader(packed)).Decode(&value); err != nil {
			panic(err)
		}
	}
	return value
}
