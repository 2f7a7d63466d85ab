// The type checker knows the browser's names, so the linter need not.
module.exports = [require("@eslint/js").configs.recommended, { rules: { "no-undef": "off" } }];
