// Small ways to lean on cdktf's objects.
"use strict";
const cdktf = require("cdktf");
const go = require("./go");

const resolver = new cdktf.DefaultTokenResolver(new cdktf.StringConcat());

const resolve = (stack, value, preparing = false) => cdktf.Tokenization.resolve(value, { scope: stack, resolver, preparing });

// For a call from Go that holds the lock. A Lazy, or a token whose method is Go's, runs the program's code.
class LendingResolver extends cdktf.DefaultTokenResolver {
  resolveToken(token, ...rest) {
    const run = () => super.resolveToken(token, ...rest);
    if (token instanceof cdktf.LazyBase) {
      return go.lending(run);
    }
    return Object.hasOwn(token, "resolve") && Object.hasOwn(token, "creationStack") ? go.lending(run, token) : run();
  }
}

const resolveUnderLock = (stack, value) => cdktf.Tokenization.resolve(value, { scope: stack, resolver: new LendingResolver(new cdktf.StringConcat()), preparing: true });

const isPlain = (value) => typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;

// JSON in which each resolvable is a string token.
const toText = (data) =>
  JSON.stringify(data, function (key, value) {
    return cdktf.Tokenization.isResolvable(this[key]) ? cdktf.Token.asString(this[key]) : value;
  });

module.exports = { isPlain, resolve, resolveUnderLock, toText };
