// Prints what the bridge would send to Go for the HCL of a stack of official bindings.
const path = require("node:path");
const cdktf = require("cdktf");
const { provider, deploymentV1, configMapV1 } = require("@cdktf/provider-kubernetes");
const [bridge, outdir] = process.argv.slice(2);

// The Kubernetes provider has no attribute that is a list of objects. This is how other bindings describe one.
class Firewall extends cdktf.TerraformResource {
  synthesizeAttributes() {
    return { ingress: [] };
  }

  synthesizeHclAttributes() {
    return { ingress: { value: cdktf.listMapperHcl((rule) => rule, false)([]), isBlock: true, type: "set" } };
  }
}

require(path.join(bridge, "index.js")).Calls.workingDirectory({ started: () => "=", hcl: (description) => `=${description}` });
const stack = new cdktf.TerraformStack(new cdktf.App({ outdir }), "main");
const text = 'C:\\temp "a"\nb';
new provider.KubernetesProvider(stack, "default", { exec: [{ apiVersion: "v1", command: text, args: ["12"] }] });
new configMapV1.ConfigMapV1(stack, "it", { metadata: { name: "it" }, data: { value: text, dynamic: "" } }).addOverride("metadata.labels", { a: text });
const container = [{ name: "a" }, { name: "b", env: [{ name: "A", value: text }], resources: { limits: { cpu: "1" } } }];
new deploymentV1.DeploymentV1(stack, "web", { metadata: {}, spec: { template: { metadata: {}, spec: { container } } }, timeouts: { create: "1m" } });
new Firewall(stack, "firewall", { terraformResourceType: "firewall" });
console.log(stack.toHclTerraform().hcl);
