# The next release of the log collector, which needs five times the CPU.
apiVersion: apps/v1
kind: DaemonSet
metadata: {namespace: kube-system, name: logs}
spec:
  selector: {matchLabels: {app: logs}}
  template:
    metadata: {labels: {app: logs}}
    spec:
      containers: [{name: main, image: example.com/logs:2, resources: {requests: {cpu: "1", memory: 1Gi}}}]
      tolerations: [{operator: Exists}]
