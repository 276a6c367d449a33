// Package helm fetches and renders charts with the user's own Helm, and gives Helm's annotations their meaning
// in Terraform, whichever source they come from.
package helm

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/kubesynth/kubesynth/internal/k8s/load/program"
)

// maxChartBytes bounds what a chart unpacks to, as Helm's own limit does.
const maxChartBytes = 100 << 20

// A Chart is one that has been fetched.
type Chart struct {
	// Ref is as the user gave it.
	Ref, Version string
	// IsLocal is set if that is a path.
	IsLocal bool
	// Archive has the same bytes for the same files.
	Archive []byte
	// Digest changes with any file, and with no version of Go.
	Digest string

	templates *templates
}

// fetchFlags are those of helm pull, and whether each takes a value.
var fetchFlags = map[string]bool{
	"--version": true, "--repo": true, "--username": true, "--password": true, "--ca-file": true, "--cert-file": true, "--key-file": true, "--keyring": true,
	"--registry-config": true, "--repository-config": true, "--repository-cache": true,
	"--insecure-skip-tls-verify": false, "--plain-http": false, "--pass-credentials": false, "--verify": false, "--devel": false, "--dependency-update": false,
}

// SplitFlags parts those that say how to fetch a chart, each as one word, from the rest.
func SplitFlags(flags []string) (fetch, rest []string) {
	for i := 0; i < len(flags); i++ {
		name, _, hasValue := strings.Cut(flags[i], "=")
		switch takesValue, fetches := fetchFlags[name]; {
		case !fetches:
			rest = append(rest, flags[i])
		case takesValue && !hasValue && i+1 < len(flags):
			i++
			fetch = append(fetch, name+"="+flags[i])
		default:
			fetch = append(fetch, flags[i])
		}
	}
	return fetch, rest
}

// IsPath reports whether Helm takes a reference for one.
func IsPath(ref string) bool {
	_, err := os.Stat(ref)
	return err == nil || filepath.IsAbs(ref) || strings.HasPrefix(ref, ".")
}

// Open packs a folder, reads an archive, or pulls anything else.
func Open(ref string, fetch []string) (*Chart, error) {
	c := &Chart{Ref: ref, IsLocal: IsPath(ref)}
	files := map[string][]byte{}
	read := func(file string) error {
		archive, err := os.Open(file) //nolint:gosec // The user names it.
		if err != nil {
			return err
		}
		defer archive.Close()
		return unpack(archive, "", files, new(int64(maxChartBytes)))
	}
	var err error
	if info, _ := os.Stat(ref); info != nil && !info.IsDir() {
		err = read(ref)
	} else {
		err = download(ref, c.IsLocal, fetch, read)
	}
	if err != nil {
		return nil, err
	}
	for _, root := range chartsIn(files, "") {
		c.Version = metadataOf(files, root).Version
	}
	c.templates = readTemplates(files)
	c.Archive, c.Digest = pack(files)
	return c, nil
}

// chartsIn returns the folders of the charts that are right inside one.
func chartsIn(files map[string][]byte, folder string) (charts []string) {
	for name := range files {
		rest, isInside := strings.CutPrefix(name, folder)
		if isChart, _ := path.Match("*/Chart.yaml", rest); isInside && isChart {
			charts = append(charts, path.Dir(name))
		}
	}
	return charts
}

type metadata struct {
	Name, Version string
	Dependencies  []struct{ Name, Alias string }
}

// metadataOf leaves it to Helm to report what cannot be read.
func metadataOf(files map[string][]byte, folder string) (m metadata) {
	for _, file := range []string{"Chart.yaml", "requirements.yaml"} { // A chart of apiVersion v1 has its dependencies apart.
		_ = yaml.Unmarshal(files[folder+"/"+file], &m)
	}
	return m
}

// keysOf returns those under which a chart's values have a subchart's.
func (m metadata) keysOf(subchart string) (keys []string) {
	for _, dependency := range m.Dependencies {
		if dependency.Name == subchart {
			keys = append(keys, cmp.Or(dependency.Alias, subchart))
		}
	}
	if keys == nil {
		return []string{subchart}
	}
	return keys
}

func download(ref string, isLocal bool, fetch []string, read func(file string) error) error {
	command := slices.DeleteFunc(append([]string{"pull"}, fetch...), func(flag string) bool { return strings.HasPrefix(flag, "--dependency-update") })
	if isLocal {
		command = slices.DeleteFunc(append([]string{"package"}, fetch...), func(flag string) bool {
			return flag != "package" && !strings.HasPrefix(flag, "--dependency-update") && !strings.HasPrefix(flag, "--re") || strings.HasPrefix(flag, "--repo=")
		})
	}
	_, err := run(func(dir string) ([]string, error) {
		return append(command, "--destination="+dir, "--", ref), nil
	}, func(dir string) error {
		archives, _ := filepath.Glob(filepath.Join(dir, "*.tgz"))
		if len(archives) != 1 {
			return errors.New("helm has fetched no archive")
		}
		return read(archives[0])
	})
	if exit, failed := errors.AsType[*program.ExitError](err); failed {
		given := &Values{}
		for _, flag := range fetch {
			if password, is := strings.CutPrefix(flag, "--password="); is {
				given.remember(password)
			}
		}
		exit.Message = given.Mask(exit.Message)
	}
	return err
}

func run(prepare func(dir string) ([]string, error), collect func(dir string) error) (program.Printed, error) {
	printed, err := program.Run(program.TimeLimit, "helm", prepare, collect)
	if errors.Is(err, exec.ErrNotFound) {
		err = ErrNoHelm
	}
	return printed, err
}

// ErrNoHelm says that the program is missing.
var ErrNoHelm = errors.New("helm is not on PATH; install it as https://helm.sh/docs/intro/install/ says")

// unpack adds an archive's files under a folder. Those of a packed subchart take its place.
func unpack(archive io.Reader, into string, files map[string][]byte, room *int64) error {
	unzipped, err := gzip.NewReader(archive)
	if err != nil {
		return fmt.Errorf("not a chart's archive, as helm package makes one: %w", err)
	}
	for entries := tar.NewReader(unzipped); ; {
		entry, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("the chart's archive is damaged: %w", err)
		}
		if *room -= entry.Size + 512; *room < 0 {
			return fmt.Errorf("the chart unpacks to more than the limit of %d MiB", maxChartBytes>>20)
		}
		switch name := path.Join(into, entry.Name); {
		case entry.Typeflag != tar.TypeReg:
		case path.Base(path.Dir(name)) == "charts" && path.Ext(name) == ".tgz" && strings.Count(entry.Name, "/") >= 2:
			err = unpack(entries, path.Dir(name), files, room)
		default:
			files[name], err = io.ReadAll(entries)
		}
		if err != nil {
			return err
		}
	}
}

// pack leaves out the times, by which each of Helm's own archives differs.
func pack(files map[string][]byte) (_ []byte, digest string) {
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	entries, sum := tar.NewWriter(zipped), sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) { // A buffer takes all.
		_ = entries.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(files[name]))})
		_, _ = entries.Write(files[name])
		_, _ = fmt.Fprintf(sum, "%q %x\n", name, sha256.Sum256(files[name]))
	}
	_, _ = entries.Close(), zipped.Close()
	return archive.Bytes(), fmt.Sprintf("%.6x", sum.Sum(nil))
}
