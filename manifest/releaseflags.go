package manifest

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"github.com/kubesynth/kubesynth/internal/k8s/load/helm"
)

// wantedVersion returns "" for a chart whose Ref decides it.
func (d *declaration) wantedVersion() (string, error) {
	fetch, _ := helm.SplitFlags(d.Flags)
	for _, flag := range fetch {
		if version, is := strings.CutPrefix(flag, "--version="); is && version != "" && !helm.IsPath(d.Ref) {
			return version, nil
		}
	}
	name := d.Ref[strings.LastIndex(d.Ref, "/")+1:]
	if d.Ref == "" || helm.IsPath(d.Ref) || strings.HasSuffix(name, ".tgz") || strings.Contains(name, ":") {
		return "", nil
	}
	return "", errors.New(`no such file, and a chart from a repository needs a version, or any synth might upgrade it; add one to Flags, as in "--version=1.2.3"`)
}

// takeFlags gives the config those that are about an install, and returns those that a render takes.
func (d *declaration) takeFlags() (forRender []string, _ error) {
	flags, c := pflag.NewFlagSet("", pflag.ContinueOnError), d.config
	flags.SetOutput(io.Discard)
	switches := map[string]**bool{
		"no-hooks": &c.DisableWebhooks, "skip-crds": &c.SkipCrds, "create-namespace": &c.CreateNamespace, "atomic": &c.Atomic, "wait": &c.Wait, "wait-for-jobs": &c.WaitForJobs,
	}
	for name := range switches {
		flags.Bool(name, false, "")
	}
	withDefinitions, timeout := flags.Bool("include-crds", true, ""), flags.Duration("timeout", 0, "")
	apis, version := flags.StringArrayP("api-versions", "a", nil, ""), flags.String("kube-version", "", "")
	_, rest := helm.SplitFlags(d.Flags)
	if err := flags.Parse(rest); err != nil || flags.NArg() > 0 {
		unknown, isUnknown := errors.AsType[*pflag.NotExistError](err)
		if !isUnknown {
			return nil, errors.New("one of its Flags has a value that does not fit; write each as --NAME=VALUE")
		}
		return nil, fmt.Errorf("a release does not take the flag %q; give values in Values or ValuesFiles, and set the rest with Edit", unknown.GetSpecifiedName())
	}
	for name, field := range switches {
		if value, _ := flags.GetBool(name); flags.Changed(name) {
			*field = &value
		}
	}
	if !*withDefinitions {
		c.SkipCrds = new(true)
	}
	if *timeout > 0 {
		c.Timeout = new(max(1, float64(int(timeout.Seconds()))))
	}
	if c.SkipCrds != nil && *c.SkipCrds {
		forRender = append(forRender, "--include-crds=false")
	}
	if c.DisableWebhooks != nil && *c.DisableWebhooks {
		forRender = append(forRender, "--no-hooks")
	}
	if *version != "" {
		forRender = append(forRender, "--kube-version="+*version)
	}
	for _, api := range *apis {
		forRender = append(forRender, "--api-versions="+api)
	}
	return forRender, nil
}
