// Adds the guards that Go works out to the JSON of an app's stacks.
"use strict";

// rendered has a { stack, json } for each stack of the app. It changes each json in place.
function addGuards(rendered) {}

module.exports = { addGuards };
