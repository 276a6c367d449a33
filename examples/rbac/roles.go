package main

type object = map[string]any

// defaultRoles let a monitoring team read pods and metrics. Kubernetes itself gathers the rules of
// the first two into the third.
var defaultRoles = object{
	"pods": object{
		"metadata": object{
			"name":   "pod-reader",
			"labels": object{"example.com/aggregate-to-monitoring": "true"},
		},
		"rules": []object{
			{"apiGroups": []string{""}, "resources": []string{"pods", "pods/log"}, "verbs": []string{"get", "list", "watch"}},
			{"apiGroups": []string{""}, "resources": []string{"configmaps"}, "resourceNames": []string{"cluster-info"}, "verbs": []string{"get"}},
		},
	},
	"metrics": object{
		"metadata": object{
			"name":        "metrics-reader",
			"labels":      object{"example.com/team": "observability"},
			"annotations": object{"example.com/owner": "observability@example.com"},
		},
		"rules": []object{
			{"nonResourceURLs": []string{"/metrics"}, "verbs": []string{"get"}},
		},
	},
	"monitoring": object{
		"metadata": object{"name": "monitoring"},
		"aggregationRule": object{
			"clusterRoleSelectors": []object{
				{"matchLabels": object{"example.com/aggregate-to-monitoring": "true"}},
				{"matchExpressions": []object{
					{"key": "example.com/team", "operator": "In", "values": []string{"observability"}},
					{"key": "example.com/retired", "operator": "DoesNotExist"},
				}},
			},
		},
	},
}
