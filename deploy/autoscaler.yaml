# Runs `stowage autoscale` in a cluster that holds its own Machines. It only reports until --act is added to the arguments.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: stowage
  namespace: stowage
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: stowage}
  template:
    metadata:
      labels: {app.kubernetes.io/name: stowage}
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
        prometheus.io/scrape: "true"
        prometheus.io/port: "8085"
    spec:
      serviceAccountName: stowage
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
      - name: stowage
        image: stowage:0.1.0 # built from deploy/Dockerfile
        args: [autoscale, --provider=cluster-api, --listen=0.0.0.0:8085]
        ports:
        - {name: http, containerPort: 8085}
        livenessProbe:
          httpGet: {path: /healthz, port: http}
          initialDelaySeconds: 30
          timeoutSeconds: 5
        readinessProbe:
          httpGet: {path: /readyz, port: http}
          timeoutSeconds: 5
        resources:
          requests: {cpu: 500m, memory: 1Gi}
          limits: {memory: 1Gi}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
