package fetch

import (
	"errors"
	"net/url"
	"os"
	"strings"

	getter "github.com/hashicorp/go-getter"

	"github.com/vendorize/vendorize/fetch/internal/address"
	"github.com/vendorize/vendorize/fetch/internal/filetree"
)

// useBucket points client at an S3 or GCS object or folder, and returns the URL to get.
func useBucket(client *getter.Client, a address.Address) (url.URL, error) {
	bucket, err := bucketGetter(a.Kind)
	if err != nil {
		return url.URL{}, err
	}
	bucket.SetClient(client)
	client.Getters[sourceGetter] = bucket

	location := dashStyle(a.URL)
	// A secret key often holds a plus sign, which the getter would read as a space.
	location.RawQuery = strings.ReplaceAll(a.Query.Without("archive", "checksum").String(), "+", "%2B")
	switch {
	case strings.HasSuffix(location.Path, "/"):
		client.Mode = getter.ClientModeDir
	case a.Format == "" && !filetree.IsManifest(location.Path):
		// Asking takes the right to list the bucket, so a name that speaks for itself is believed.
		if client.Mode, err = bucket.ClientMode(&location); err != nil {
			return url.URL{}, err
		}
		if client.Mode == getter.ClientModeDir {
			// Without the slash, "crds" would match "crds-old" too.
			location.Path, location.RawPath = location.Path+"/", ""
		}
	}
	return location, nil
}

// bucketGetter keeps the SDKs from probing for a cloud metadata service, which
// they do when they find no credentials.
func bucketGetter(kind address.Kind) (getter.Getter, error) {
	if kind == address.GCS {
		if os.Getenv("GOOGLE_OAUTH_ACCESS_TOKEN") == "" && os.Getenv("GOOGLE_APPLICATION_CREDENTIALS") == "" {
			return nil, errors.New("a GCS source needs GOOGLE_OAUTH_ACCESS_TOKEN or GOOGLE_APPLICATION_CREDENTIALS; you can read a public object at its https:// URL")
		}
		return new(getter.GCSGetter), nil
	}
	// go-getter passes no options to the SDK, so the environment is the only way in.
	return new(getter.S3Getter), errors.Join(
		setDefaultEnv("AWS_EC2_METADATA_DISABLED", "true"),
		// Otherwise the SDK logs to standard error about each object that has no checksum.
		setDefaultEnv("AWS_RESPONSE_CHECKSUM_VALIDATION", "when_required"),
	)
}

func setDefaultEnv(name, value string) error {
	if os.Getenv(name) != "" {
		return nil
	}
	return os.Setenv(name, value)
}

// dashStyle respells the two common S3 hosts that go-getter misreads: it takes
// "s3" for the bucket in s3.REGION, and refuses BUCKET.s3. It reads only the
// region and the bucket from the host, and never connects to it.
func dashStyle(u url.URL) url.URL {
	name, isAWS := strings.CutSuffix(u.Host, ".amazonaws.com")
	if !isAWS {
		return u
	}
	if bucket, ok := strings.CutSuffix(name, ".s3"); ok {
		u.Host, u.Path, u.RawPath = "s3.amazonaws.com", "/"+bucket+u.Path, ""
	} else if region, ok := strings.CutPrefix(name, "s3."); ok && !strings.Contains(region, ".") {
		u.Host = "s3-" + region + ".amazonaws.com"
	}
	return u
}
