// The scopes with stable addresses, and the moved blocks that lead to those from cdktf's own.
"use strict";

const scopes = new WeakSet();
// For each stack, the resources that have a stable address, by that address.
const stable = new WeakMap();

function record(resource) {
  const stack = resource.cdktfStack;
  if (!stable.has(stack)) {
    stable.set(stack, new Map());
  }
  const byAddress = stable.get(stack);
  byAddress.set(resource.address, [...(byAddress.get(resource.address) ?? []), resource]);
}

// Terraform takes only one move to an address. So another move to a stable one ends at the address by path, and goes on from there.
function entrance(stack, target) {
  const [, address, instance] = /^([^[]*)(.*)$/s.exec(target);
  const resource = stable.get(stack)?.get(address)?.find((candidate) => !candidate.movesAway);
  return resource ? resource.addressByPath + instance : target;
}

// given are the moved blocks that cdktf wrote for the resource.
function moves(resource, given = []) {
  const { cdktfStack: stack, address, addressByPath } = resource;
  // One that moves away into its own object's address leaves the last step to the resource that stays.
  const own = { from: addressByPath, to: resource.movesAway ? entrance(stack, address) : address };
  const others = given.filter(({ from }) => from !== address || resource.movesAway && own.to === address);
  const all = [...others.map(({ from, to }) => ({ from, to: entrance(stack, to) })), own].filter(({ from, to }) => from !== to);
  return all.length > 0 ? all : undefined;
}

module.exports = {
  makeStable: (node) => scopes.add(node),
  areStable: (node) => node.scopes.some((scope) => scopes.has(scope.node)),
  record,
  moves,
};
