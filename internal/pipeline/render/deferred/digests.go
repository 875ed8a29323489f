package deferred

import (
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// The attributes that hold the hash of a generated password, that of a given one, and a digest of many values.
const hashAttribute, saltedAttribute, digestAttribute = resource.HashAttribute, "keepers." + resource.SaltedKey, "keepers.digest"

// passwordHash returns a marker for what bcrypt gives. It needs a resource, since its salt is random.
func (t *Table) passwordHash(password string) string {
	if s := t.only(password); s != nil && s.recipe != nil && s.recipe.resourceType == "random_password" && s.attribute != hashAttribute {
		return t.add(symbol{recipe: s.recipe, attribute: hashAttribute})
	}
	return t.generate(resource.DigestType, saltedAttribute, "", field("keepers", tree.String(password)))
}

// digestArguments returns those of the resource for a password's hash, or for a digest of a list of values.
func digestArguments(input *tree.Node) *tree.Node {
	keepers := tree.MapOf("digest", hcl.Disclosed(hcl.Expressionf("sha256(jsonencode(%s))", input)))
	if !tree.IsList(input) { // The first has the resource replaced when the password changes.
		keepers = tree.Map(field("password", hcl.Expressionf("sensitive(sha256(%s))", input)), field(resource.SaltedKey, hcl.Expressionf("sensitive(bcrypt(%s))", input)))
	}
	return tree.Map(field("byte_length", tree.Int(8)), field("keepers", keepers))
}

// spellsPassword refuses a hash whose resource would put a password of the user's in the module's files, or one that no expression gives.
func (r *Resolver) spellsPassword(made *recipe) *Problem {
	password := tree.Get(made.arguments, "keepers")
	if !tree.IsString(password) {
		return nil
	}
	if slices.ContainsFunc(r.table.FixedParts(password.Value), func(text string) bool { return r.Publishes != nil && !r.Publishes(text) }) {
		return &Problem{Message: "the chart hashes a password that you gave it, and Terraform can do that only if the module's files hold the password", NeedsVariable: true}
	}
	within := site{Resolver: r}
	within.text(password.Value)
	return within.problem
}
