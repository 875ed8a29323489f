apiVersion: v2
name: generated
version: 1.0.0
