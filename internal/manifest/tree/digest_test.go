package tree

import "testing"

func TestDigestFollowsTheDataAlone(t *testing.T) {
	if Digest(Texts("a", "1", "b", "2")) != Digest(Texts("b", "2", "a", "1")) {
		t.Error("key order changes the digest")
	}
	seen := map[string]*Node{}
	for _, n := range []*Node{String("1"), Int(1), Strings("1"), Strings("a", "b"), Strings("b", "a"), Strings("ab"), Texts("a", "b"), Map(), List(), Null(), String("null")} {
		if other := seen[Digest(n)]; other != nil {
			t.Errorf("%s and %s share a digest", JSON(n), JSON(other))
		}
		seen[Digest(n)] = n
	}
}
