package tree

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"sync"
)

var digestBuffers = sync.Pool{New: func() any { return bufio.NewWriter(nil) }}

// Digest returns a short hash of n's data, whatever its key order, style and comments.
// It is in users' Terraform state, where a change to it would run their Jobs again.
func Digest(n *Node) string {
	hash, w := sha256.New(), digestBuffers.Get().(*bufio.Writer)
	defer digestBuffers.Put(w)
	w.Reset(hash)
	writeCanonical(w, n)
	_ = w.Flush() // a hash takes any write
	return hex.EncodeToString(hash.Sum(nil)[:12])
}

// writeCanonical gives each value its tag and its length, so that no two trees have one text.
func writeCanonical(w *bufio.Writer, n *Node) {
	size := len(n.Content)
	if IsScalar(n) {
		size = len(n.Value)
	}
	_, _ = w.Write(append(strconv.AppendInt(append(w.AvailableBuffer(), TypeName(n)...), int64(size), 10), ':'))
	if IsScalar(n) {
		_, _ = w.WriteString(n.Value)
	}
	for _, item := range Items(n) {
		writeCanonical(w, item)
	}
	if IsMap(n) {
		keys := make([]int, 0, 16)
		for i := 0; i < len(n.Content); i += 2 {
			keys = append(keys, i)
		}
		slices.SortFunc(keys, func(a, b int) int { return strings.Compare(n.Content[a].Value, n.Content[b].Value) })
		for _, i := range keys {
			writeCanonical(w, n.Content[i])
			writeCanonical(w, n.Content[i+1])
		}
	}
}
