global: {release: 1, fail: false}
failure: {enabled: false}
