apiVersion: v2
name: history
version: 1.0.0
