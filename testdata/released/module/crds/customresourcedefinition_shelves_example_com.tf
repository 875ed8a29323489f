resource "kubernetes_manifest" "customresourcedefinition_shelves_example_com" {
  manifest = {
    apiVersion = "apiextensions.k8s.io/v1"
    kind       = "CustomResourceDefinition"
    metadata = {
      name = "shelves.example.com"
      annotations = {
        "vendorize.dev/schemaless" = "{\"v1\":[\".\"]}"
      }
    }
    spec = {
      group = "example.com"
      scope = "Namespaced"
      names = {
        kind   = "Shelf"
        plural = "shelves"
      }
      versions = [
        {
          name    = "v1"
          served  = true
          storage = true
          schema = {
            openAPIV3Schema = {
              type                                 = "object"
              x-kubernetes-preserve-unknown-fields = true
              properties = {
                spec = {
                  x-kubernetes-preserve-unknown-fields = true
                  nullable                             = true
                  type                                 = "object"
                  properties = {
                    width = {
                      x-kubernetes-preserve-unknown-fields = true
                      nullable                             = true
                    }
                  }
                }
                status = {
                  x-kubernetes-preserve-unknown-fields = true
                  nullable                             = true
                }
              }
            }
          }
        },
      ]
    }
  }

  wait {
    condition {
      type   = "Established"
      status = "True"
    }
  }
}
