// Package filters holds vendorize's rules, each a [kio.Filter] that fits any
// kyaml pipeline. Rules that share a [Context] record there
// what they changed and what they could not mend.
//
// [All] returns every rule, in the order in which vendorize runs them, and
// [Named] returns one.
package filters
