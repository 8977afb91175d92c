# What `stowage autoscale --act` needs besides rbac.yaml and the roles of its provider.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: stowage-act
rules:
- apiGroups: [""]
  resources: [nodes]
  verbs: [get, patch]
- apiGroups: [""]
  resources: [pods/eviction, events]
  verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: stowage-act
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: stowage-act}
subjects:
- {kind: ServiceAccount, name: stowage, namespace: stowage}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: stowage-lease
  namespace: stowage
rules:
# RBAC cannot limit creation to a name.
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [stowage]
  verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: stowage-lease
  namespace: stowage
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: stowage-lease}
subjects:
- {kind: ServiceAccount, name: stowage, namespace: stowage}
