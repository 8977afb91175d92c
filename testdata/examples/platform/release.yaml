# The next release, as helm template or kustomize build would print it: more API replicas, and a new service.
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: shop, name: api}
spec:
  replicas: 15
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec:
      containers: [{name: main, image: example.com/api:1, resources: {requests: {cpu: 1500m, memory: 3Gi}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: shop, name: recommender}
spec:
  replicas: 4
  selector: {matchLabels: {app: recommender}}
  template:
    metadata: {labels: {app: recommender}}
    spec:
      containers: [{name: main, image: example.com/recommender:1, resources: {requests: {cpu: "3", memory: 8Gi}}}]
