# One Redis on a volume: nothing acknowledged is lost when it restarts, but games pause meanwhile.
# For failover, drop this file and point LANDLORD_REDIS at Sentinel or a Cluster.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: landlord-redis
spec:
  serviceName: landlord-redis
  selector:
    matchLabels: {app: landlord-redis}
  template:
    metadata:
      labels: {app: landlord-redis}
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        fsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: redis
          image: redis:8
          args:
            - redis-server
            - --requirepass
            - $(REDISCLI_AUTH)
            - --appendonly
            - "yes"
            - --appendfsync
            - always
            - --maxmemory
            - 1gb
            - --maxmemory-policy
            - noeviction
          env:
            - name: REDISCLI_AUTH
              valueFrom:
                secretKeyRef: {name: landlord, key: redis-password}
          ports:
            - {name: redis, containerPort: 6379}
          readinessProbe:
            exec: {command: [sh, -c, redis-cli ping | grep -q PONG]}
            periodSeconds: 2
          livenessProbe:
            tcpSocket: {port: redis}
          resources:
            # Rewriting the append-only file can double Redis's memory use.
            requests: {cpu: 500m, memory: 2Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: landlord-redis
spec:
  clusterIP: None
  selector: {app: landlord-redis}
  ports:
    - {name: redis, port: 6379}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: landlord-redis
spec:
  podSelector:
    matchLabels: {app: landlord-redis}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: landlord-engine}
