replicas: 1
image: example.com/shop:1.0
