package deferred

import (
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/parallel"
)

// recipe is a Terraform resource that makes what a template function would. Its arguments may hold markers.
type recipe struct {
	resourceType string
	arguments    *tree.Node
	// subject is a certificate's common name.
	subject string
}

// certificate has the fields of the one that Helm's functions return.
type certificate struct{ Cert, Key string }

func (t *Table) generators() template.FuncMap {
	password := func(upper, numeric, special bool) func(int) string {
		return func(length int) string {
			if length <= 0 {
				return ""
			}
			return t.generate("random_password", "result", "", field("length", tree.Int(length)),
				field("lower", tree.Bool(upper)), field("upper", tree.Bool(upper)), field("numeric", tree.Bool(numeric)), field("special", tree.Bool(special)))
		}
	}
	functions := template.FuncMap{
		"randAlphaNum": password(true, true, false),
		"randAlpha":    password(true, false, false),
		"randNumeric":  password(false, true, false),
		"randAscii":    password(true, true, true),
		"randBytes": func(length int) string {
			return t.generate("random_bytes", "base64", "", field("length", tree.Int(length)))
		},
		"uuidv4": func() string { return t.generate("random_uuid", "result", "") },

		"genPrivateKey": t.privateKey,
		"genCA":         func(name string, days int) certificate { return t.authority(name, days, t.rsaKey(2048)) },
		"genCAWithKey":  t.authority,
		"genSelfSignedCert": func(name string, ips, hosts []any, days int) certificate {
			return t.selfSigned(name, ips, hosts, days, t.rsaKey(2048))
		},
		"genSelfSignedCertWithKey": t.selfSigned,
		"genSignedCert": func(name string, ips, hosts []any, days int, ca certificate) certificate {
			return t.signed(name, ips, hosts, days, ca, t.rsaKey(2048))
		},
		"genSignedCertWithKey": t.signed,
		"buildCustomCert":      t.customCertificate,

		"bcrypt": t.passwordHash,
		"htpasswd": func(user, password string) string {
			if strings.Contains(user, ":") {
				return "invalid username: " + user // as in Helm
			}
			return user + ":" + t.passwordHash(password)
		},
	}
	for _, name := range []string{"shuffle", "encryptAES", "ago"} {
		functions[name] = func(...any) string { return t.Unrepeatable("the chart makes this value with " + name) }
	}
	return functions
}

func field(key string, value *tree.Node) tree.Field { return tree.Field{Key: key, Value: value} }

func (t *Table) key(algorithm string, arguments ...tree.Field) string {
	return t.generate("tls_private_key", "private_key_pem", "", append([]tree.Field{field("algorithm", tree.String(algorithm))}, arguments...)...)
}

func (t *Table) rsaKey(bits int) string { return t.key("RSA", field("rsa_bits", tree.Int(bits))) }

func (t *Table) privateKey(algorithm string) string {
	switch algorithm {
	case "", "rsa":
		return t.rsaKey(4096)
	case "ecdsa":
		return t.key("ECDSA", field("ecdsa_curve", tree.String("P256")))
	case "ed25519":
		return t.key("ED25519")
	}
	return t.Unrepeatable("the chart makes a private key of the type " + algorithm)
}

// validity returns a certificate's lifetime and its uses, which are those that Helm gives it.
func validity(days int, moreUses ...string) []tree.Field {
	uses := append([]string{"key_encipherment", "digital_signature", "server_auth", "client_auth"}, moreUses...)
	return []tree.Field{field("validity_period_hours", tree.Int(days*24)), field("allowed_uses", tree.Strings(uses...))}
}

func holder(key string, ips, hosts []any) []tree.Field {
	fields := []tree.Field{field("private_key_pem", tree.String(key))}
	add := func(name string, values []any) {
		if len(values) > 0 {
			fields = append(fields, field(name, tree.List(parallel.Map(values, func(value any) *tree.Node { return tree.String(fmt.Sprint(value)) })...)))
		}
	}
	add("dns_names", hosts)
	add("ip_addresses", ips)
	return fields
}

func (t *Table) authority(name string, days int, key string) certificate {
	arguments := slices.Concat(holder(key, nil, nil), []tree.Field{field("is_ca_certificate", tree.Bool(true))}, validity(days, "cert_signing"))
	return certificate{t.generate("tls_self_signed_cert", "cert_pem", name, arguments...), key}
}

func (t *Table) selfSigned(name string, ips, hosts []any, days int, key string) certificate {
	return certificate{t.generate("tls_self_signed_cert", "cert_pem", name, append(holder(key, ips, hosts), validity(days)...)...), key}
}

func (t *Table) signed(name string, ips, hosts []any, days int, ca certificate, key string) certificate {
	request := t.generate("tls_cert_request", "cert_request_pem", name, holder(key, ips, hosts)...)
	arguments := []tree.Field{field("cert_request_pem", tree.String(request)), field("ca_cert_pem", tree.String(ca.Cert)), field("ca_private_key_pem", tree.String(ca.Key))}
	return certificate{t.generate("tls_locally_signed_cert", "cert_pem", "", append(arguments, validity(days)...)...), key}
}

// customCertificate takes a certificate and its key in base64.
func (t *Table) customCertificate(encodedCert, encodedKey string) (certificate, error) {
	var errs []error
	plain := func(encoded string) string {
		if s := t.only(encoded); s != nil && s.operation != nil && s.operation.function == "b64enc" {
			return s.operand
		} else if t.Holds(encoded) {
			t.misuse("buildCustomCert", t.variableIn(encoded))
			return encoded
		}
		data, err := base64.StdEncoding.DecodeString(encoded)
		errs = append(errs, err)
		return string(data)
	}
	made := certificate{plain(encodedCert), plain(encodedKey)}
	return made, errors.Join(errs...)
}
