package decode

import (
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// IsCiphertext reports whether a text is a value that SOPS has encrypted.
func IsCiphertext(text string) bool { return strings.HasPrefix(text, "ENC[AES256_GCM,") }

// IsEncrypted reports whether SOPS has written a document.
func IsEncrypted(root *tree.Node) bool { return IsCiphertext(tree.Text(root, "sops", "mac")) }
