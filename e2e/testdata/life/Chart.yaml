apiVersion: v2
name: life
version: 1.0.0
description: Each subchart has one thing that Helm does over a release's life. global.release picks what a vendor's release would hold.
dependencies:
- {name: history, version: 1.0.0, condition: history.enabled}
- {name: hooks, version: 1.0.0, condition: hooks.enabled}
- {name: failure, version: 1.0.0, condition: failure.enabled}
- {name: uninstall, version: 1.0.0, condition: uninstall.enabled}
- {name: generated, version: 1.0.0, condition: generated.enabled}
- {name: capabilities, version: 1.0.0, condition: capabilities.enabled}
