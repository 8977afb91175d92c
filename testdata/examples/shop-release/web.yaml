# A new image for the shop's web servers, as a chart would render it: with no namespace and no replica count.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  strategy:
    rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: web
        image: example.com/web:2
        resources: {requests: {cpu: 1500m, memory: 2Gi}}
