apiVersion: v2
name: db
version: 1.0.0
description: Keeps its passwords over upgrades with lookup, as many database charts do.
