<template>
  <span class="key muted">restart_lsn: <i class="memory" /> in memory <i /> on disk</span>
</template>

<style scoped>
.key {
  align-self: center;
  margin: 0 var(--space-2) 0 auto;
  overflow: hidden;
  font-size: 10px;
  font-weight: 400;
  letter-spacing: 0;
  text-transform: none;
  white-space: nowrap;
}

i {
  display: inline-block;
  width: 8px;
  height: 8px;
  margin-left: var(--space-1);
  border: 1px solid var(--fg);
}

.memory {
  width: 6px;
  height: 6px;
  border-radius: 50%;
  background: var(--fg);
}
</style>
