// Two small ways to lean on cdktf's objects.
"use strict";
const cdktf = require("cdktf");

const resolver = new cdktf.DefaultTokenResolver(new cdktf.StringConcat());

const resolve = (stack, value, preparing = false) => cdktf.Tokenization.resolve(value, { scope: stack, resolver, preparing });

// A shallow copy of an object, in which some members differ. To jsii it is the same object.
const view = (object, members) =>
  Object.create(Object.getPrototypeOf(object), { ...Object.getOwnPropertyDescriptors(object), ...Object.getOwnPropertyDescriptors(members) });

module.exports = { resolve, view };
