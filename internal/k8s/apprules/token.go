package apprules

import (
	"fmt"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

const automount = "automountServiceAccountToken"

var accountToken = &rule{
	name:     "account-token",
	summary:  "A typed pod says whether it gets a token, unless synth can tell that from its account. The provider would mount one whatever the account says.",
	severity: diag.Error,
	check: func(r *run) {
		for _, o := range r.All(model.Workloads) {
			if !o.LeavesTokenToAccount {
				continue
			}
			const remedy = "Set it to true if the pods need the token, which changes nothing for those that run, and otherwise to false."
			report := r.at(o.Pod("spec." + automount))
			switch account, link := accountOf(r.App, o); {
			case account != nil && account.Get(automount).Is("", "true") != model.Yes:
				report.see(account.Get(automount)).add(diag.Error,
					fmt.Sprintf("is the provider's default, which mounts a token even where %s turns that off", account), remedy)
			case account == nil && link != nil && link.Name.Known() && link.Name != "default" && !r.MayHideIn(link.Scope):
				report.add(diag.Error, fmt.Sprintf("is the provider's default, which mounts a token even if %s, which the app does not declare, turns that off",
					model.Key{Kind: model.ServiceAccount, Namespace: o.Namespace, Name: link.Name}), remedy)
			}
		}
	},
}

// accountOf returns the account of a workload's pods, or nil if the app lacks it, and the link that names it, if one does.
func accountOf(app *model.App, o *model.Object) (*model.Object, *model.Link) {
	if link := linkOf(o, model.RunsAs); link != nil {
		return link.Target, link
	}
	account, _ := app.Find(o.Scope(model.ServiceAccount), "default")
	return account, nil
}

// DeniedTokens returns the workloads that leave their token to an account which turns it off.
func DeniedTokens(app *model.App) (denied []*model.Object) {
	for _, o := range app.All(model.Workloads) {
		if account, _ := accountOf(app, o); o.LeavesTokenToAccount && account != nil && account.Get(automount).Is("false") == model.Yes {
			denied = append(denied, o)
		}
	}
	return denied
}
