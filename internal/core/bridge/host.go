package bridge

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"sync"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go/runtime"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/bridge/resolvable"
	"github.com/kubesynth/kubesynth/internal/core/element"
	"github.com/kubesynth/kubesynth/internal/core/hcl"
	"github.com/kubesynth/kubesynth/internal/core/synthesis"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/terraform/project"
)

// callbacks is the module's IHost: all that Node.js asks of Go.
type callbacks interface {
	Started() *string
	Lend(token any) *string
	Reclaim() *string
	Stage(outdir *string) *string
	OutputSetting(dir *string) *string
	Publish(description *string) *string
	Discard() *string
	Settle() *string
	Changes() *string
	Inspect(description *string) *string
	HCL(description *string) *string
	StableID(member *string) *string
	Outline() *string
	Guard(description *string) *string
	CheckFinished(description *string) *string
	Visit(aspect cdktf.IAspect, construct constructs.IConstruct) *string
}

func init() {
	runtime.RegisterInterface("kubesynth.IHost", reflect.TypeFor[callbacks](), []runtime.Member{
		runtime.MemberMethod{JsiiMethod: "started", GoMethod: "Started"},
		runtime.MemberMethod{JsiiMethod: "lend", GoMethod: "Lend"},
		runtime.MemberMethod{JsiiMethod: "reclaim", GoMethod: "Reclaim"},
		runtime.MemberMethod{JsiiMethod: "stage", GoMethod: "Stage"},
		runtime.MemberMethod{JsiiMethod: "outputSetting", GoMethod: "OutputSetting"},
		runtime.MemberMethod{JsiiMethod: "publish", GoMethod: "Publish"},
		runtime.MemberMethod{JsiiMethod: "discard", GoMethod: "Discard"},
		runtime.MemberMethod{JsiiMethod: "settle", GoMethod: "Settle"},
		runtime.MemberMethod{JsiiMethod: "changes", GoMethod: "Changes"},
		runtime.MemberMethod{JsiiMethod: "inspect", GoMethod: "Inspect"},
		runtime.MemberMethod{JsiiMethod: "hcl", GoMethod: "HCL"},
		runtime.MemberMethod{JsiiMethod: "stableId", GoMethod: "StableID"},
		runtime.MemberMethod{JsiiMethod: "outline", GoMethod: "Outline"},
		runtime.MemberMethod{JsiiMethod: "guard", GoMethod: "Guard"},
		runtime.MemberMethod{JsiiMethod: "checkFinished", GoMethod: "CheckFinished"},
		runtime.MemberMethod{JsiiMethod: "visit", GoMethod: "Visit"},
	}, func() any { return host })
}

// process is Go's side of the one Node.js process. Only code that also calls jsii reaches it.
type process struct {
	// constructs are listed by number.
	constructs []*Construct
	// unsent are those whose attributes Node.js lacks. While there are any, it knows to ask.
	unsent []*Construct
	apps   map[string]*synthesis.App
	bySelf map[cdktf.TerraformElement]*Construct
	// recorders have work that they have put off.
	recorders []Recorder
	// staging belongs to the synth that is running.
	staging *project.Staging
	// loans has what ends each Lend that is open.
	loans []func()
}

var host = &process{apps: map[string]*synthesis.App{}, bySelf: map[cdktf.TerraformElement]*Construct{}}

func (p *process) app(id string) *synthesis.App {
	if p.apps[id] == nil {
		p.apps[id] = &synthesis.App{}
	}
	return p.apps[id]
}

// Started is the first call of a Node.js process. One that follows jsii.Close numbers its tokens anew.
func (p *process) Started() *string {
	tree.ForgetReferents()
	p.recorders = nil
	return reply(func() string { return "" })
}

// changed follows a setter. Only the first of a series costs a round trip.
func (p *process) changed(c *Construct) {
	resolvable.Serially(func() {
		c.Changed()
		if len(p.unsent) == 0 {
			callUnlocked("invalidate")
		}
		p.enqueue(c)
	})
}

func (p *process) enqueue(c *Construct) {
	if !c.unsent {
		c.unsent, p.unsent = true, append(p.unsent, c)
	}
}

// Changes returns a line that says whether more follow, and then numbers and attributes on alternate lines.
func (p *process) Changes() *string {
	const batchBytes = 64 << 10 // jsii's time and memory grow faster than a message does.
	return reply(func() string {
		p.tell(p.recorders, Recorder.Build)
		var lines strings.Builder
		encoding := crossing()
		for len(p.unsent) > 0 && lines.Len() < batchBytes {
			c := p.unsent[0]
			fmt.Fprintf(&lines, "\n%d\n%s", c.number, toJSON(c.attributes(encoding)))
			c.unsent, p.unsent = false, p.unsent[1:]
		}
		if len(p.unsent) > 0 {
			return "more" + lines.String()
		}
		return lines.String()
	})
}

// Inspect runs the rules on one stack or on the whole app, and returns errors and warnings.
func (p *process) Inspect(description *string) *string {
	return reply(func() string {
		turn := fromJSON[struct {
			App    string
			Stacks []*synthesis.Stack
			Whole  bool
		}](*description)
		app := p.app(turn.App)
		if turn.Whole {
			app.Begin()
		}
		for _, s := range turn.Stacks {
			p.complete(s)
		}
		findings := app.Inspect(turn.Stacks...)
		if turn.Whole && p.staging != nil {
			if err := errors.Join(app.Save(p.staging.Dir), app.Answer()); err != nil {
				panic(err)
			}
		}
		return toJSON(forCdktf(findings))
	})
}

// CheckFinished runs the rules on a stack's resolved JSON, and returns errors and warnings.
func (p *process) CheckFinished(description *string) *string {
	return reply(func() string {
		turn := fromJSON[struct {
			App      string
			Finished *synthesis.Finished
		}](*description)
		return toJSON(forCdktf(p.app(turn.App).CheckFinished(turn.Finished)))
	})
}

// complete adds what Go holds to a stack that Node.js described. It has a member, by whose number Node.js finds it again.
func (p *process) complete(s *synthesis.Stack) {
	for _, m := range s.Members {
		m.Element = p.constructs[m.Number].Element
	}
	s.Render = sync.OnceValue(func() (rendered map[string]any) {
		_ = attempt(func() { rendered = fromJSON[map[string]any](callUnlocked("render", s.Members[0].Number)) }) // cdktf reports that itself.
		return rendered
	})
}

// verdict is findings as cdktf takes them: texts, each with the path of its construct.
type verdict struct {
	Errors   []annotation `json:"errors"`
	Warnings []annotation `json:"warnings"`
}

type annotation struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

func forCdktf(findings []diag.Finding) (v verdict) {
	for _, finding := range findings {
		if finding.Severity == diag.Error {
			v.Errors = append(v.Errors, annotation{finding.Subject, finding.String()})
			continue
		}
		path := finding.Subject
		finding.Subject = "" // cdktf prints it.
		v.Warnings = append(v.Warnings, annotation{path, finding.String()})
	}
	return v
}

// HCL turns a stack's resolved JSON into HCL.
func (p *process) HCL(description *string) *string {
	return reply(func() string {
		stack := fromJSON[struct {
			Path          string
			Configuration map[string]any
			Ours          []int
			Outlines      map[string]hcl.Outline
		}](*description)
		ours := make([]*element.Element, len(stack.Ours))
		for i, number := range stack.Ours {
			ours[i] = p.constructs[number].Element
		}
		text, err := synthesis.HCL(stack.Configuration, ours, stack.Outlines)
		if err != nil {
			panic(fmt.Errorf("the stack %s cannot be written as HCL. Change these places, or synthesize it as JSON:\n%w", stack.Path, err))
		}
		// The CLI formats the file afterwards, and its formatter puts a space between the colons of such a call.
		if _, underCLI := os.LookupEnv("CDKTF_CONTINUE_SYNTH_ON_ERROR_ANNOTATIONS"); underCLI && hcl.CallsProviderFunction(text) {
			panic(fmt.Errorf("the stack %s calls a provider function, which the cdktf CLI breaks in HCL. Synthesize it as JSON, or without the CLI: SYNTH_HCL_OUTPUT=true go run", stack.Path))
		}
		return text
	})
}

// StableID returns the logical id of a resource with a stable address, or nothing if it keeps that of its path.
func (p *process) StableID(member *string) *string {
	return reply(func() string {
		m := fromJSON[*synthesis.Member](*member)
		m.Element = p.constructs[m.Number].Element
		defer resolvable.Lend()() // A name may be a reference, about which Node.js is asked.
		return m.StableID()
	})
}

// reply marks an answer as a result or a failure. A callback must not panic, since Node.js would wait for it for ever.
func reply(answer func() string) *string {
	var text string
	if err := attempt(func() { text = "=" + answer() }); err != nil {
		text = "!" + err.Error()
	}
	return &text
}

// crossing writes a null as a token, since jsii drops a nil and cdktf cannot merge one.
func crossing() tree.Encoding {
	return tree.Encoding{ForJavaScript: true, Null: sync.OnceValue(func() any { return *cdktf.Token_AsString(cdktf.Token_NullValue(), nil) })}
}

func toJSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func fromJSON[T any](text string) (value T) {
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		panic(err)
	}
	return value
}
