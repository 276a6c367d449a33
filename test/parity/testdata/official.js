// Runs programs on the official bindings, as program_test.go does on ours.
// It reads {outdir: [declaration]} from standard input, and prints {outdir: readings}.
const fs = require("node:fs");
const cdktf = require("cdktf");
const { Construct } = require("constructs");
const kubernetes = require("@cdktf/provider-kubernetes");

const classes = {};
for (const exported of Object.values(kubernetes).flatMap(Object.values)) {
  if (!exported.tfResourceType) continue;
  const keyword =
    exported.prototype instanceof cdktf.TerraformProvider ? "provider"
    : exported.prototype instanceof cdktf.TerraformDataSource ? "data"
    : "resource";
  classes[`${keyword}.${exported.tfResourceType}`] = exported;
}

function run(outdir, declarations) {
  const app = new cdktf.App({ outdir, skipValidation: true, stackTraces: false });
  const [main, other] = ["main", "other"].map((id) => {
    const stack = new cdktf.TerraformStack(app, id);
    new cdktf.LocalBackend(stack, { path: `${id}.tfstate` });
    return stack;
  });
  const [base, foreign] = [main, other].map((stack) => {
    new classes["provider.kubernetes"](stack, "default", {});
    return new classes["resource.kubernetes_namespace_v1"](stack, "base", { metadata: { name: "base" } });
  });
  const aliased = new classes["provider.kubernetes"](main, "aliased", { alias: "aliased" });
  const variable = new cdktf.TerraformVariable(main, "input", {});
  const ClusterRole = classes["resource.kubernetes_cluster_role"];
  const role = new ClusterRole(main, "role", { metadata: {} });
  ClusterRole.generateConfigForImport(main, "generated", "admin", aliased);

  const tokens = {
    rules: variable.value,
    string: variable.stringValue,
    stringInText: `a-${variable.stringValue}-b`,
    numberInText: `port ${cdktf.Token.asString(variable.numberValue)}`,
    function: cdktf.Fn.upper(variable.stringValue),
    attribute: base.metadata.name,
    number: variable.numberValue,
    bool: variable.booleanValue,
    list: variable.listValue,
    numberList: cdktf.Token.asNumberList(variable.value),
    map: base.metadata.labels,
    provider: aliased,
    null: cdktf.Token.nullValue(),
  };
  const metaArguments = {
    count: { count: 2 },
    countToken: { count: variable.numberValue },
    countObject: { count: cdktf.TerraformCount.of(variable.numberValue) },
    forEach: { forEach: cdktf.TerraformIterator.fromList(variable.listValue) },
    forEachBlock: { forEach: role.rule.allWithMapKey("verbs") },
    dependsOn: { dependsOn: [base] },
    dependsOnForeign: { dependsOn: [foreign] },
    provider: { provider: aliased },
    replacedWith: { lifecycle: { replaceTriggeredBy: [base] } },
    lifecycle: {
      lifecycle: {
        createBeforeDestroy: true,
        ignoreChanges: ["metadata[0].labels"],
        replaceTriggeredBy: ["kubernetes_namespace_v1.base"],
        precondition: [{ condition: "${true}", errorMessage: "Never." }],
      },
    },
    provisioners: {
      connection: { type: "ssh", host: variable.stringValue },
      provisioners: [{ type: "local-exec", command: "true", workingDir: "." }],
    },
  };

  const revive = (data) => JSON.parse(JSON.stringify(data), (_, value) => (value?.$token ? tokens[value.$token] : value));
  const follow = (construct, path) =>
    path.reduce((holder, next) => {
      if (typeof next === "string") return holder[next];
      return next.lookup === undefined ? holder.get(revive(next)) : holder.lookup(next.lookup);
    }, construct);

  const results = { read: {}, refer: {}, export: {} };
  for (const { subject, scopes, id, config, meta, steps } of declarations) {
    const scope = (scopes ?? []).reduce((parent, id) => parent.node.tryFindChild(id) ?? new Construct(parent, id), main);
    const construct = new classes[subject](scope, id, Object.assign(revive(config), ...(meta ?? []).map((name) => metaArguments[name])));
    for (const { action, path, values } of steps ?? []) {
      if (action === "call") {
        follow(construct, path.slice(0, -1))[path.at(-1)](...revive(values ?? []));
      } else if (action === "set") {
        follow(construct, path.slice(0, -1))[path.at(-1)] = revive(values[0]);
      } else {
        (results[action][id] ??= []).push(follow(construct, path));
      }
    }
  }
  new cdktf.TerraformOutput(main, "references", { value: results.refer });
  new cdktf.TerraformOutput(other, "references", { value: results.export });
  app.synth();
  return results.read;
}

const programs = Object.entries(JSON.parse(fs.readFileSync(0, "utf8")));
console.log(JSON.stringify(Object.fromEntries(programs.map(([outdir, declarations]) => [outdir, run(outdir, declarations)]))));
