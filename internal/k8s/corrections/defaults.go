package corrections

import (
	"fmt"
	"math"
	"strconv"
)

// subjectNamespaces keeps the provider from granting the role to an account in the namespace "default".
func subjectNamespaces(binding *node, e *editor) {
	namespace := binding.Get("metadata").Attribute("namespace")
	if namespace == nil || namespace == "" {
		namespace = "default"
	}
	subjects, _ := blocksIn(binding, "subject")
	if namespace != "default" {
		subjects = e.open(binding, "subject")
	}
	for _, subject := range subjects {
		switch kind := subject.Get("kind"); {
		case subject.Attribute("namespace") == "" && subject.Attribute("kind") == "ServiceAccount": // As loading leaves it.
			e.mend(subject, "namespace", namespace)
		case namespace == "default":
		case subject.Attribute("kind") == "ServiceAccount":
			e.nullTo(subject, "namespace", namespace)
		case kind.IsUnknown() && subject.Attribute("kind") != nil:
			e.nullTo(subject, "namespace", fmt.Sprintf(`${%s == "ServiceAccount" ? %s : null}`, kind.Inline(), inline(namespace)))
		}
	}
}

// indexLimits lifts the limits that the provider adds to a Job with a limit for each index.
func indexLimits(job *node, e *editor) {
	if job.Attribute("completion_mode") != "Indexed" || job.Attribute("backoff_limit_per_index") == nil {
		return
	}
	e.unsetTo(job, "backoff_limit", float64(math.MaxInt32))
	// No more indexes can fail than there are. Beyond this many, the API server demands a limit of the user's.
	const mostWithoutLimit = 100_000
	completions := job.Attribute("completions")
	if count, _ := completions.(float64); job.Get("completions").IsAbsent() {
		e.unsetTo(job, "max_failed_indexes", 1.0)
	} else if completions != nil && count <= mostWithoutLimit {
		e.unsetTo(job, "max_failed_indexes", completions)
	}
}

func scaleDownWindow(rules *node, e *editor) { e.unsetTo(rules, "stabilization_window_seconds", 300.0) }

// endpointConditions writes what an unset condition counts as. Beside one that is set, the provider sends false.
func endpointConditions(conditions *node, e *editor) {
	if !isEmpty(conditions) {
		e.unsetTo(conditions, "ready", true)
		e.unsetTo(conditions, "serving", true)
		e.unsetTo(conditions, "terminating", false)
	}
}

func targetPorts(service *node, e *editor) {
	for _, port := range e.open(service, "port") {
		switch number := port.Attribute("port").(type) {
		case float64:
			// Any other number has an error, which this one would repeat.
			if number >= 1 && number <= math.MaxUint16 && number == math.Trunc(number) {
				e.nullTo(port, "target_port", strconv.Itoa(int(number)))
			}
		case string:
			e.nullTo(port, "target_port", number)
		}
	}
}
