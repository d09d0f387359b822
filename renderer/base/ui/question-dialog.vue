<script setup lang="ts">
import ModalDialog from "./modal-dialog.vue";
import type { Question } from "./prompts";

defineProps<{ question: Question }>();
const emit = defineEmits<{ answer: [answer: string | null] }>();
</script>

<template>
  <ModalDialog
    :title="question.title"
    :description="question.message"
    :width="480"
    @close="emit('answer', null)"
  >
    <template #actions>
      <button
        v-for="(answer, index) in question.answers"
        :key="answer"
        class="button"
        :class="{ primary: index === 0 }"
        @click="emit('answer', answer)"
      >
        {{ answer }}
      </button>
      <button class="button" @click="emit('answer', null)">Cancel</button>
    </template>
  </ModalDialog>
</template>
