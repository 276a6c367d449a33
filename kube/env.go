package kube

import (
	"regexp"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
	"github.com/kubesynth/kubesynth/podspec"
)

// Env are environment variables with text for values. In a value, Kubernetes replaces $(NAME) with
// another of the container's variables, and $$ with $. So write $$$$ for $$, and $$(NAME) for the text
// $(NAME). The variables are put in an order in which each follows those that it uses.
//
// That also holds for what a reference resolves to, so give a password through [EnvKeys].
type Env map[string]string

// EnvKeys are environment variables whose values Kubernetes looks up, and passes on as they are.
type EnvKeys map[string]Key

// variableUse matches $(NAME), and $$ so as to pass over it.
var variableUse = regexp.MustCompile(`\$\$|\$\(([^)]+)\)`)

func (b *podBuilder) env(t cursor, c Container) (built []*podspec.Env) {
	for _, name := range sortedKeys(c.EnvKeys) {
		at := t.to("Env"+entry(len(built)), "EnvKeys"+entry(name))
		if _, twice := c.Env[name]; twice {
			at.refuse(plugin.KubeArgument, "", "is also in Env", "Remove one of them.")
		} else if source := b.valueFrom(at, c.EnvKeys[name]); source != nil {
			built = append(built, &podspec.Env{Name: text(name), ValueFrom: source})
		}
	}

	// isDone is false for a variable that waits for those that it uses.
	isDone := map[string]bool{}
	var add func(name string)
	add = func(name string) {
		if _, seen := isDone[name]; seen {
			return
		}
		isDone[name] = false
		for _, use := range variableUse.FindAllStringSubmatch(c.Env[name], -1) {
			used := use[1]
			if _, isOurs := c.Env[used]; !isOurs || used == "" || used == name {
				continue
			}
			if add(used); !isDone[used] {
				t.in("Env"+entry(name)).refuse(plugin.KubeArgument, "", "uses $("+used+"), which leads back to it", "Break the circle, or write $$("+used+") for the text itself.")
			}
		}
		isDone[name] = true
		b.mentions = append(b.mentions, mentionsIn(t.to("Env"+entry(len(built)), "Env"+entry(name)), c.Env[name])...)
		built = append(built, &podspec.Env{Name: text(name), Value: text(c.Env[name])})
	}
	for _, name := range sortedKeys(c.Env) {
		add(name)
	}
	return built
}

func (b *podBuilder) valueFrom(t cursor, key Key) *podspec.ValueFrom {
	t = key.askedAt(t).to("ValueFrom", "")
	switch {
	case key.isField && (strings.HasPrefix(key.name, "limits.") || strings.HasPrefix(key.name, "requests.")):
		return &podspec.ValueFrom{ResourceFieldRef: &podspec.ResourceFieldRef{Resource: text(key.name)}}
	case key.isField:
		return &podspec.ValueFrom{FieldRef: &podspec.FieldRef{FieldPath: text(key.name)}}
	case !b.read(t, key.source, key.name):
		return nil
	case key.source.kind == "Secret":
		return &podspec.ValueFrom{SecretKeyRef: &podspec.SecretKeyRef{Name: key.source.nameReference(), Key: text(key.name), Optional: flag(key.isOptional)}}
	default:
		return &podspec.ValueFrom{ConfigMapKeyRef: &podspec.ConfigMapKeyRef{Name: key.source.nameReference(), Key: text(key.name), Optional: flag(key.isOptional)}}
	}
}

// askedAt moves a cursor to the line that asked for the key.
func (k Key) askedAt(t cursor) cursor {
	if k.at.File != "" {
		t.at = k.at
	}
	return t
}

func (b *podBuilder) envFrom(t cursor, sources []Data) (built []*podspec.EnvFrom) {
	for i, data := range sources {
		var whole Key
		if !isNil(data) {
			whole = data.Key("")
		}
		switch source := whole.source; {
		case !b.read(t.in(entry(i)), source, ""):
		case source.kind == "Secret":
			built = append(built, &podspec.EnvFrom{SecretRef: &podspec.SecretRef{Name: source.nameReference(), Optional: flag(whole.isOptional)}})
		default:
			built = append(built, &podspec.EnvFrom{ConfigMapRef: &podspec.ConfigMapRef{Name: source.nameReference(), Optional: flag(whole.isOptional)}})
		}
	}
	return built
}

// read notes that the pod reads a key, or with none all, of an object. It reports whether it can.
func (b *podBuilder) read(t cursor, source *object, key string) bool {
	if !t.reaches(source) {
		return false
	}
	b.readings.add(source, key)
	for _, m := range source.mentions {
		if key == "" || m.key == key {
			m.from, m.through = t.argument, source
			b.mentions = append(b.mentions, m)
		}
	}
	return true
}
