apiVersion: v2
name: shop
version: 1.0.0
description: A small chart that generates a password, for trying vendorize.
