import type { ReviewFormat, ReviewResult } from "../../analysis/review/types";
import type { ExportedFile } from "../types";
import { writeReviewMail } from "./mail";
import { writeReviewPage } from "./page";

export function writeReview(review: ReviewResult, format: ReviewFormat): ExportedFile {
  switch (format) {
    case "mail":
      return { name: "review.txt", mediaType: "text/plain", text: writeReviewMail(review) };
    case "html":
      return { name: "review.html", mediaType: "text/html", text: writeReviewPage(review) };
    case "json":
      return {
        name: "review.json",
        mediaType: "application/json",
        text: `${JSON.stringify(review, null, 2)}\n`,
      };
  }
}
