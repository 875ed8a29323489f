apiVersion: v2
name: failure
version: 1.0.0
