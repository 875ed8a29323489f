package fetch_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/vendorize/vendorize/fetch"
)

func ExampleClient_Fetch() {
	vendor := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintln(w, "kind: Namespace")
	}))
	defer vendor.Close()

	var client fetch.Client
	sources, err := client.Fetch(context.Background(), fetch.Request{Address: vendor.URL + "/install.yaml"})
	if err != nil {
		log.Print(err)
		return
	}
	// Pass the pin in a later Request to get these bytes again, or ErrChanged.
	fmt.Printf("%s%.19s\n", sources[0].Files[0].Data, sources[0].Pin.Digest)
	// Output:
	// kind: Namespace
	// sha256:e25209b6e6c1
}

func ExampleClient_Identify() {
	var client fetch.Client
	fmt.Println(client.Identify("https://token@example.com/app.git//config/crd?ref=v1.2.0"))
	// Output: git::https://example.com/app.git//config/crd?ref=v1.2.0 true
}
